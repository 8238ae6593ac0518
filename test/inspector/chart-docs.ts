import { readFileSync } from 'node:fs';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { defineCharts } from '../../actors/supervisor/supervisor.ts';
import { Catalogue } from '../../inspector/chart/catalogue.ts';
import { type Graph, isMachine } from '../../inspector/chart/graph.ts';
import { layOut } from '../../inspector/chart/layout.ts';
import { Diagram } from '../../inspector/page/charts/diagram.tsx';
import * as exported from '../../machines/index.ts';

const INTRODUCTION = `# Charts

These are generated from the machines' definitions: run \`npm run docs:charts\` after changing one.
The [inspector](inspector.md) draws the same charts with a session's state in them.

A dot marks an initial state, and a dashed box holds regions that are all active at once. An arrow is labelled with
its event and its \`[guard]\`. One with only a guard is taken as soon as that holds, and one from \`any\` applies in every
state of its box. Transitions that stay in their state are only in the tables.
`;

/** `charts.md` and its pictures, by their paths under `docs/`. */
export async function chartDocs(): Promise<Record<string, string>> {
  const catalogue = new Catalogue();
  for (const machine of [defineCharts().machine, ...Object.values(exported).filter(isMachine)])
    catalogue.add(machine);
  const graphs = [...catalogue.graphs.values()];
  const files = { 'charts.md': [INTRODUCTION, ...graphs.map(section)].join('\n') };
  for (const graph of graphs) files[`charts/${graph.name}.svg`] = await picture(graph);
  return files;
}

function section({ name, transitions }: Graph): string {
  const code = (texts: string[]) =>
    texts
      .filter(Boolean)
      .map((text) => `\`${text}\``)
      .join(', ');
  const rows = transitions.map(({ source, event, guard, targets, actions }) =>
    [code([source]) || 'any', code([event]), code([guard]), code(targets), code(actions)].join(' | '),
  );
  return `## ${name}

![The states of the ${name} machine](charts/${name}.svg)

<details><summary>Every transition</summary>

| in | on | if | goes to | does |
|---|---|---|---|---|
${rows.map((row) => `| ${row} |`).join('\n')}

</details>
`;
}

async function picture(graph: Graph): Promise<string> {
  const styles = ['kit/theme.css', 'charts/diagram.css']
    .map((file) => readFileSync(new URL(`../../inspector/page/${file}`, import.meta.url), 'utf8'))
    .join('')
    .replace(/\s+/g, ' ');
  const diagram = createElement(Diagram, { drawing: await layOut(graph), active: [], taken: [] });
  return `${renderToStaticMarkup(diagram)
    .replace('class="diagram"', 'xmlns="http://www.w3.org/2000/svg" class="steersman diagram"')
    .replace('>', `><style><![CDATA[${styles}]]></style>`)
    .replace(/(\.\d)\d+(?=[ ")])/g, '$1')
    .replaceAll('<g ', '\n<g ')}\n`;
}
