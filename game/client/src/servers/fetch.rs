//! Getting the list from the web, the cache or a file.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use storm_settings::Listed;
use storm_state::one_line;
use ureq::tls::TlsConfig;

use super::list::parse;

const USUAL_URL: &str = "https://raw.githubusercontent.com/acresources/serverslist/master/Servers.xml";
/// A larger list is refused. The community's has 20 kB.
const LARGEST_LIST: u64 = 1 << 20;
/// For the whole of a fetch.
const PATIENCE: Duration = Duration::from_secs(10);
/// An older copy is used only if no new one can be had.
const FRESHNESS: Duration = Duration::from_secs(24 * 60 * 60);

pub(crate) struct Listing {
    pub(crate) servers: Vec<Listed>,
    pub(crate) warning: Option<String>,
}

#[cfg(any(windows, target_os = "macos"))]
fn tls() -> TlsConfig {
    use ureq::tls::{RootCerts, TlsProvider};
    TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(RootCerts::PlatformVerifier).build()
}

#[cfg(not(any(windows, target_os = "macos")))]
#[allow(
    deprecated,
    reason = "ring lacks post-quantum ciphers, which a public list does not need; AWS-LC is a long build"
)]
fn tls() -> TlsConfig {
    TlsConfig::builder().unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into()).build()
}

fn read_bounded(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(LARGEST_LIST + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LARGEST_LIST, "it is over the limit of {LARGEST_LIST} bytes");
    Ok(bytes)
}

fn download(url: &str, is_secure: bool) -> Result<Vec<u8>> {
    let config = ureq::Agent::config_builder().timeout_global(Some(PATIENCE)).https_only(is_secure).tls_config(tls());
    let agent = config.user_agent(concat!("Portalstorm/", env!("CARGO_PKG_VERSION"))).build().new_agent();
    let bytes = agent.get(url).call().map_err(Into::into).and_then(|it| read_bounded(it.into_body().into_reader()));
    // It may quote the other side.
    bytes.map_err(|why| anyhow!(one_line(&why.to_string())))
}

fn listing(bytes: &[u8]) -> Result<Listing> {
    let (servers, unusable) = parse(bytes)?;
    let warning = (unusable > 0).then(|| format!("Servers left out for want of a usable address: {unusable}"));
    Ok(Listing { servers, warning })
}

fn read(path: &Path) -> Result<Listing> {
    listing(&read_bounded(File::open(path)?)?)
}

/// `source` is a URL or a file. It blocks, for up to ten seconds.
pub(crate) fn load(source: Option<&str>, afresh: bool) -> Result<Listing> {
    let source = source.unwrap_or(USUAL_URL).trim();
    let failure = || format!("cannot get the list of servers from {source}");
    let Some(scheme) = source.split_once("://").map(|it| it.0.to_lowercase()) else {
        return read(&storm_config::typed_path(source)).with_context(failure);
    };
    ensure!(scheme == "http" || scheme == "https", "{}: give an http or https URL, or a file's path", failure());
    let folder = storm_config::cache_folder();
    let copy = folder.join(format!("servers-{:08x}.xml", crc32fast::hash(source.as_bytes())));
    let age = fs::metadata(&copy).and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
    if !afresh
        && age.is_some_and(|age| age < FRESHNESS)
        && let Ok(cached) = read(&copy)
    {
        return Ok(cached);
    }
    match download(source, scheme == "https").and_then(|bytes| Ok((listing(&bytes)?, bytes))).with_context(failure) {
        Ok((fetched, bytes)) => {
            // Without a copy it is only fetched more often.
            _ = fs::create_dir_all(folder).and_then(|()| storm_files::write(&copy, &bytes));
            Ok(fetched)
        }
        Err(why) => match read(&copy) {
            Ok(old) => Ok(Listing { warning: Some(format!("This is an earlier list; {why:#}")), ..old }),
            Err(_) => Err(why),
        },
    }
}
