import type { Tool } from '../tool.ts';
import { auditPlanTool, auditUpdateTool } from './audits.ts';
import { inspectTool } from './inspect.ts';
import { modelTool, workspaceTool } from './notes.ts';
import { startTool } from './start.ts';
import { taskUpdateTool } from './task-update.ts';

export const cybersynTools: Tool[] = [
  startTool,
  taskUpdateTool,
  workspaceTool,
  modelTool,
  auditPlanTool,
  auditUpdateTool,
  inspectTool,
];
