// What the three databases hold.
using System.Collections.Concurrent;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Threading;
using ACE.Database.Models.Shard;
using ACE.Database.Models.World;
using Microsoft.EntityFrameworkCore;
using Weenie = ACE.Entity.Models.Weenie;

namespace ACE.Database;

// Keeps a saved object whole, and lists only the rows by which its owner finds it.
public class MemoryShard : ShardDatabase
{
    readonly ConcurrentDictionary<uint, Biota> saved = new();

    public override Biota GetBiota(ShardDbContext context, uint id, bool uncached) => saved.TryGetValue(id, out var it) ? it : null;

    public override bool SaveBiota(ACE.Entity.Models.Biota live, ReaderWriterLockSlim guard, bool uncached)
    {
        guard.EnterReadLock();
        var copy = saved[live.Id] = Adapter.BiotaConverter.ConvertFromEntityBiota(live);
        guard.ExitReadLock();
        DbSet<BiotaPropertiesIID>.Change(all => all.RemoveAll(it => it.ObjectId == copy.Id).AddRange(copy.BiotaPropertiesIID));
        return true;
    }

    public override bool RemoveBiota(uint id)
    {
        saved.TryRemove(id, out _);
        return true;
    }
}

// The file that `storm-ace world` writes.
public record MemoryWorld(Weenie[] Weenies, LandblockInstance[] Instances, Spell[] Spells)
{
    public static void Load()
    {
        var strict = new JsonSerializerOptions { UnmappedMemberHandling = JsonUnmappedMemberHandling.Disallow };
        strict.Converters.Add(new JsonStringEnumConverter());
        var world = JsonSerializer.Deserialize<MemoryWorld>(File.ReadAllText("world.json"), strict);
        foreach (var weenie in world.Weenies)
        {
            Cache<uint, Weenie>("weenieCache")[weenie.WeenieClassId] = weenie;
            Cache<string, uint>("weenieClassNameToClassIdCache")[weenie.ClassName] = weenie.WeenieClassId;
        }
        DbSet<LandblockInstance>.Change(_ => [.. world.Instances]);
        DbSet<Spell>.Change(_ => [.. world.Spells]);
        // ACE would make the first account to log in its administrator, unless it has one.
        var level = ACE.Entity.Enum.AccessLevel.Admin;
        DatabaseManager.Authentication.CreateAccount("unused", System.Guid.NewGuid().ToString(), level, System.Net.IPAddress.Loopback);
    }

    static ConcurrentDictionary<K, V> Cache<K, V>(string name) => (ConcurrentDictionary<K, V>)DatabaseManager.World.GetType()
        .GetField(name, BindingFlags.NonPublic | BindingFlags.Instance).GetValue(DatabaseManager.World);
}
