//! Passwords in the system's keyring. Every call may block while the system asks the user to unlock it.

use anyhow::{Context, Result};

const SERVICE: &str = "Portalstorm";

/// The place of one account's password.
pub(crate) struct Slot(String);

impl Slot {
    pub(crate) fn new(server: &str, account: &str) -> Result<Self> {
        Ok(Self(format!("{}@{}", account.trim().to_lowercase(), storm_net::canonical_address(server)?)))
    }

    pub(crate) fn read(&self) -> Result<Option<String>> {
        system::read(&self.0).context("cannot read the password from the keyring")
    }

    pub(crate) fn write(&self, password: &str) -> Result<()> {
        system::write(&self.0, password).context("the password was not kept")
    }

    pub(crate) fn clear(&self) -> Result<()> {
        system::clear(&self.0).context("the password was not taken out of the keyring")
    }
}

#[cfg(any(windows, target_os = "macos"))]
mod system {
    use anyhow::Result;
    #[cfg(target_os = "macos")]
    use apple_native_keyring_store::keychain::Store;
    use keyring_core::api::CredentialStoreApi;
    use keyring_core::{Entry, Error};
    #[cfg(windows)]
    use windows_native_keyring_store::Store;

    fn entry(user: &str) -> Result<Entry> {
        Ok(Store::new()?.build(super::SERVICE, user, None)?)
    }

    fn if_there<T>(outcome: Result<T, Error>) -> Result<Option<T>> {
        if matches!(outcome, Err(Error::NoEntry)) { Ok(None) } else { Ok(Some(outcome?)) }
    }

    pub(super) fn read(user: &str) -> Result<Option<String>> {
        if_there(entry(user)?.get_password())
    }

    pub(super) fn write(user: &str, password: &str) -> Result<()> {
        Ok(entry(user)?.set_password(password)?)
    }

    pub(super) fn clear(user: &str) -> Result<()> {
        if_there(entry(user)?.delete_credential()).map(drop)
    }
}

/// The Secret Service, through libsecret's own program, which spares us a D-Bus library. Passwords go by pipes.
#[cfg(not(any(windows, target_os = "macos")))]
mod system {
    use std::io::{ErrorKind, Write};
    use std::process::{Command, Stdio};

    use anyhow::{Result, bail, ensure};
    use storm_state::one_line;

    /// What it prints, or `None` if it finds nothing.
    fn secret_tool(verb: &[&str], user: &str, input: &str) -> Result<Option<String>> {
        let mut command = Command::new("secret-tool");
        command.args(verb).args(["--", "service", super::SERVICE, "username", user]);
        let mut child = match command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
            Err(why) if why.kind() == ErrorKind::NotFound => {
                bail!("the keyring needs the program secret-tool (the package libsecret-tools, or libsecret)")
            }
            started => started?,
        };
        // If it has ended already, it has said why.
        _ = child.stdin.take().map(|mut pipe| pipe.write_all(input.as_bytes()));
        let output = child.wait_with_output()?;
        if output.status.success() {
            return Ok(Some(String::from_utf8_lossy(&output.stdout).into_owned()));
        }
        let complaint = one_line(&String::from_utf8_lossy(&output.stderr));
        ensure!(complaint.is_empty(), "no keyring answers, such as GNOME Keyring or KWallet ({complaint})");
        Ok(None)
    }

    pub(super) fn read(user: &str) -> Result<Option<String>> {
        secret_tool(&["lookup"], user, "")
    }

    pub(super) fn write(user: &str, password: &str) -> Result<()> {
        let stored = secret_tool(&["store", &format!("--label={}: {user}", super::SERVICE)], user, password)?;
        ensure!(stored.is_some(), "the keyring has refused it");
        Ok(())
    }

    pub(super) fn clear(user: &str) -> Result<()> {
        secret_tool(&["clear"], user, "").map(drop)
    }
}
