export const clock = (at: number) => new Date(at).toLocaleTimeString(undefined, { hourCycle: 'h23' });

export const dateAndTime = (at: number) =>
  new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });

/** A workspace's last folder. */
export const projectOf = (workspace: string) => workspace.split(/[\\/]/).findLast(Boolean) ?? workspace;
