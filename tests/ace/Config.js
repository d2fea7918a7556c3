// Each player has an address of its own, so that its traffic can be recorded apart.
{
  "Server": {
    "Network": { "Host": "127.0.0.2,127.0.0.3", "Port": 9000 },
    "Accounts": { "ForceWorkFactorMigration": false },
    "DatFilesDirectory": "dats",
    "LandblockPreloading": false
  },
  "Offline": {
    "PruneDeletedCharactersFromFriendLists": false,
    "AutoServerUpdateCheck": false,
    "AutoApplyDatabaseUpdates": false,
    "AutoUpdateWorldDatabase": false
  }
}
