// In place of Entity Framework and MySQL: each table is a list that lasts as long as the process.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;
using System.Linq.Expressions;

namespace Microsoft.EntityFrameworkCore;

public class DbSet<T> : IQueryable<T>
{
    static ImmutableList<T> rows = [];

    public static void Change(Func<ImmutableList<T>, ImmutableList<T>> change) => ImmutableInterlocked.Update(ref rows, change);

    public void Add(T row) => Change(all =>
    {
        if (row is ACE.Database.Models.Auth.Account account) account.AccountId = (uint)all.Count + 1;
        return all.Add(row);
    });

    public void Remove(T row) => Change(all => all.Remove(row));
    public void Attach(T row) { }

    public Type ElementType => typeof(T);
    public Expression Expression => rows.AsQueryable().Expression;
    public IQueryProvider Provider => rows.AsQueryable().Provider;
    public IEnumerator<T> GetEnumerator() => rows.GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

// Rows are changed in place, so there is nothing to track or to save.
public class DbContext : IDisposable
{
    public DbContext()
    {
        foreach (var table in GetType().GetProperties().Where(it => it.PropertyType.Name == typeof(DbSet<>).Name))
            table.SetValue(this, Activator.CreateInstance(table.PropertyType));
    }

    public DbContext(object options) : this() { }

    // Being dynamic, raw SQL compiles, and throws if it is ever reached.
    public dynamic Database => new RelationalDatabaseCreator();
    public dynamic ChangeTracker => new System.Dynamic.ExpandoObject();
    public dynamic Entry(object row) => new System.Dynamic.ExpandoObject();
    public int SaveChanges() => 0;
    public void Dispose() { }
}

public class RelationalDatabaseCreator : IDatabaseCreator
{
    public object GetService<T>() => this;
    public bool Exists() => true;
}

public interface IDatabaseCreator;
public class DbContextOptions<T>;
public enum QueryTrackingBehavior { NoTracking }
public enum EntityState { Modified }

public class ServerVersion
{
    public static ServerVersion AutoDetect(string connection) => throw new NotSupportedException();
}

// A row already holds its children.
public static class Queries
{
    public static IQueryable<T> AsNoTracking<T>(this IQueryable<T> rows) => rows;
    public static IQueryable<T> Include<T>(this IQueryable<T> rows, Func<T, object> children) => rows;
    public static IQueryable<T> ThenInclude<T>(this IQueryable<T> rows, Func<dynamic, object> children) => rows;
    public static void Load<T>(this IQueryable<T> rows) { }
}
