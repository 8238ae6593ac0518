export { type ActorInspector, createActorInspector, inspect } from './observer.ts';
export { exportPage } from './server/export.ts';
export { Inspection } from './server/inspection.ts';
export { type InspectorServer, type ServeOptions, serve } from './server/serve.ts';
