/**
 * The SQL that brings a store from format `version` to this release's. The nth migration makes format n, and
 * one that has been released never changes. A store of a newer format is refused.
 */
export function pendingMigrations(migrations: string[], version: number): string[] {
  if (version > migrations.length) {
    throw new Error(
      `it has format ${version}, and this release reads up to ${migrations.length}. Upgrade Steersman.`,
    );
  }
  return migrations.slice(version);
}
