// In place of logging, password hashing, image export, mods, and all that would go online.
using System;

namespace log4net
{
    public class ILog
    {
        public bool IsDebugEnabled => false;
        public void Debug(object text, Exception cause = null) { }
        public void DebugFormat(string text, params object[] parts) { }
        public void Info(object text, Exception cause = null) => Console.WriteLine($"info: {text} {cause}");
        public void Warn(object text, Exception cause = null) => Console.WriteLine($"warning: {text} {cause}");
        public void Error(object text, Exception cause = null) => Console.WriteLine($"error: {text} {cause}");
        public void Fatal(object text, Exception cause = null) => Error(text, cause);
        public void InfoFormat(string text, params object[] parts) => Info(string.Format(text, parts));
        public void WarnFormat(string text, params object[] parts) => Warn(string.Format(text, parts));
        public void ErrorFormat(string text, params object[] parts) => Error(string.Format(text, parts));
        public void FatalFormat(string text, params object[] parts) => ErrorFormat(text, parts);
    }

    public static class LogManager
    {
        public static ILog GetLogger(params object[] owner) => new();
        public static object GetRepository(object owner) => null;
    }
}

namespace log4net.Config
{
    public static class XmlConfigurator
    {
        public static void ConfigureAndWatch(object repository, object file) { }
    }
}

namespace ACE.Common.Cryptography
{
    // The accounts are thrown away with the process.
    public static class BCryptProvider
    {
        public static string HashPassword(string password, int cost) => password;
        public static bool Verify(string password, string kept) => password == kept;
        public static int GetPasswordWorkFactor(string kept) => 0;
    }
}

namespace System.Drawing.Imaging
{
    public enum ImageFormat { Png }

    public class Bitmap
    {
        public Bitmap(params object[] source) => throw new NotSupportedException();
        public void SetPixel(int x, int y, Color colour) { }
        public void Save(string path, ImageFormat format) { }
    }

    public static class Image
    {
        public static object FromStream(object stream) => throw new NotSupportedException();
    }
}

namespace ACE.Server.Mods
{
    public static class ModManager
    {
        // It is called once the settings have been read, and before the databases are opened.
        public static void Initialize() => Database.MemoryWorld.Load();
        public static void RegisterCommands() { }
        public static void ListMods() { }
        public static void Shutdown() { }
    }
}

namespace ACE.Server
{
    // The files that download are left out of the build.
    partial class Program
    {
        static void DoOutOfBoxSetup(string path) => throw new NotSupportedException();
        static void CheckForServerUpdate() { }
        static void CheckForWorldDatabaseUpdate() { }
        static void AutoApplyWorldCustomizations() { }
        static void AutoApplyDatabaseUpdates() { }
    }
}
