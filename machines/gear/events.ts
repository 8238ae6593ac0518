export const GEARS = ['fast', 'deep', 'conservative'] as const;
export type Gear = (typeof GEARS)[number];

export type GearEvent =
  | { type: 'gear.chosen'; gear: Gear }
  | { type: 'gear.shifted'; gear: Gear; by: 'failure rate' | 'model'; rate: number };
