import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { commandFacts } from '../../../machines/shell/facts.ts';
import { shellText } from './arbitrary.ts';

const lines = (text) => text.trim().split(/\n\s*/);

describe('canonical', () => {
  test.each([
    'npm   test -- "a b"',
    "'npm' test -- a\\ b;",
    "npm test -- 'a b' 2>&1 # again",
    'cd /repo && npm test -- "a "b',
    'cd . && npm \\\n test -- "a b"\n',
    'cd "/repo/"; npm test -- "a b"',
  ])('gives one spelling to %j', (command) => {
    expect(commandFacts(command, '/repo').canonical).toBe("npm test -- 'a b'");
  });

  test.each([
    ['cd sub && ls', 'ls'],
    ['ls *.py', "ls '*.py'"],
    ['echo $A', "echo '$A'"],
    ['a && b', 'a || b'],
    ['cat <<E\na\nE', 'cat <<E\nb\nE'],
    ['[[ -f a ]]', '[[ -f b ]]'],
  ])('tells %j from %j', (one, other) => {
    expect(commandFacts(one, '/repo').canonical).not.toBe(commandFacts(other, '/repo').canonical);
  });

  test('collapses white space in what does not parse', () => {
    expect(commandFacts(' echo   "a ')).toMatchObject({ canonical: 'echo "a', writers: ['echo "a'] });
  });
});

describe('writers', () => {
  test.each([
    ['npm test 2>&1 | tail -20', ['npm test']],
    ['cat a >b; ls', ['> b']],
    ['echo $(rm  x)', ['rm x']],
    ['{ ls; } >> log', ['>> log']],
    ['cat <<E\n$(touch x)\nE', ['touch x']],
  ])('of %j are %j', (command, writers) => {
    expect(commandFacts(command).writers).toEqual(writers);
  });

  test.each(
    lines(`
      nl -ba a.py | sed -n '95,135p'
      sed -n '/class A/,/return/p' a.py
      sed -e 's/a/b/g;2q' -e '/x/{p;d}' a
      find . -name '*.ts' -exec grep -l TODO {} + 2>/dev/null
      find . -type f | xargs grep -n x | sort | uniq -c | head
      awk -F: 'NR>=10 && NR<=20 {print $1}' a
      git --no-pager log --oneline -5 && git status -s && git branch -a && git stash list
      LC_ALL=C timeout 5 grep -r x . >/dev/null 2>&1
      for f in *.py; do wc -l "$f"; done
      diff <(ls a) <(ls b) >&2
      bash -c 'ls | wc -l'
      python3 --version; pip list; command -v node
      cat <<< 'rm -rf x'`),
  )('finds none in %s', (command) => {
    expect(commandFacts(command).writers).toEqual([]);
  });

  test.each(
    lines(String.raw`
      sed -i s/a/b/ f
      sed -ni p f
      sed --in-place p f
      sed -n 'w out' f
      sed 's/a/b/w out' f
      sed 's/a/b/e' f
      sed -n '1e date' f
      sed -f script f
      awk '{system("x")}' f
      awk '{print > "out"}' f
      awk '{print ";" | "sh"}' f
      awk 'BEGIN{"x" | getline}'
      find . -delete
      find . -fprint out
      find . -exec rm {} \;
      find . -exec sh -c 'echo {}' \;
      X=-delete; find . $X
      sort -ro out in
      uniq in out
      ls | tee out
      ls | xargs rm
      git -c core.pager=x log
      git diff --output=x
      git branch -D x
      git branch new
      git tag v1
      git config a.b c
      git stash
      LD_PRELOAD=x.so ls
      env PAGER=x git log
      PATH=.; ls
      ./ls
      rg --pre x y
      time -o out ls
      ls >& out
      ls() { rm x; }; ls
      $CMD
      bash -c "$X"`),
  )('finds one in %s', (command) => {
    expect(commandFacts(command).writers).not.toEqual([]);
  });
});

describe('endings', () => {
  test.each([
    ['grep -r x .', true],
    ['cd a && cat f | grep x', true],
    ['git diff --exit-code', true],
    ['command -v x', true],
    ['[[ -f a ]]', true],
    ['grep x f && npm test', false],
    ['git diff', false],
    ['npm test', false],
  ])('exit code 1 of %j is an answer: %s', (command, expected) => {
    expect(commandFacts(command).exitIsAnswer).toBe(expected);
  });

  test.each(
    lines(`
      true
      :
      exit 3
      echo ok && false
      test 1 = 1
      [[ a == a ]]
      echo a | grep a
      sh -c true
      /usr/bin/env true
      node -e "process.exit(0)"
      python3 -c "import sys; sys.exit(1)"
      true || npm test
      exit 0; npm test`),
  )('%s has a fixed outcome', (command) => {
    expect(commandFacts(command)).toMatchObject({ fixedOutcome: true, fixedExit: true });
  });

  test.each([
    'x || true',
    'x; exit 0',
    'x; echo done',
    'x && echo a || echo b',
    'x &',
    'echo $(x)',
    'x | true',
  ])('%s has only a fixed exit code', (command) => {
    expect(commandFacts(command)).toMatchObject({ fixedOutcome: false, fixedExit: true });
  });

  test.each(
    lines(`
      npm test
      x && echo ok
      x | grep ok
      test -f a
      test "$(x)" = 1
      echo a | grep a f
      x || exit 1; echo ok
      set -e; x; echo ok
      x; exit $?
      x; exit
      if x; then exit 1; fi; true
      node -e "require('./a')"`),
  )('%s depends on the project', (command) => {
    expect(commandFacts(command)).toMatchObject({ fixedOutcome: false, fixedExit: false });
  });
});

test('any text gets an answer', () => {
  fc.assert(
    fc.property(shellText, (command) => {
      const facts = commandFacts(command);
      expect(facts.fixedExit || !facts.fixedOutcome).toBe(true);
    }),
    { seed: 7, numRuns: 3000 },
  );
});

test.each(['$('.repeat(5000), `${'( '.repeat(300)}ls${' )'.repeat(300)}`, `ls ${'a'.repeat(1_000_000)}`])(
  'what is past the limits counts as a writer (%#)',
  (command) => {
    expect(commandFacts(command).writers).toHaveLength(1);
  },
);
