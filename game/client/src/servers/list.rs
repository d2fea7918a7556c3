//! Reading `Servers.xml`, which many hands edit.

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use storm_net::canonical_address;
use storm_settings::Listed;
use storm_state::one_line;

/// In characters. The rest is cut off.
const LONGEST_NAME: usize = 60;
const LONGEST_TEXT: usize = 500;
/// The list has no field for the era, so these are looked for in what it says.
const CLASSIC: [&str; 3] = ["classic", "dark majesty", "customdm"];

#[derive(Deserialize)]
struct Document {
    #[serde(default, rename = "ServerItem")]
    items: Vec<Item>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    name: String,
    description: String,
    emu: String,
    server_host: String,
    server_port: String,
    r#type: String,
    status: String,
    website_url: String,
    discord_url: String,
}

fn plain(text: &str, longest: usize) -> String {
    Vec::from_iter(one_line(text).split_whitespace()).join(" ").chars().take(longest).collect()
}

impl Item {
    fn listed(self) -> Option<Listed> {
        let (host, port) = (self.server_host.trim(), self.server_port.trim());
        let is_host = host.len() < 256 && host.chars().all(|it| it.is_ascii_alphanumeric() || ".-_:[]".contains(it));
        let address = if port.is_empty() { host.into() } else { format!("{host}:{port}") };
        let address = canonical_address(&address).ok().filter(|_| is_host)?;
        let (name, about) =
            (plain(&self.name, LONGEST_NAME), format!("{} {}", self.emu, self.description).to_lowercase());
        Some(Listed {
            name: if name.is_empty() { address.clone() } else { name },
            address,
            is_gdle: self.emu.trim().to_lowercase().starts_with("gdl"),
            is_classic: CLASSIC.iter().any(|word| about.contains(word)),
            kind: plain(&self.r#type, LONGEST_NAME),
            status: plain(&self.status, LONGEST_NAME),
            description: plain(&self.description, LONGEST_TEXT),
            website: plain(&self.website_url, LONGEST_TEXT),
            discord: plain(&self.discord_url, LONGEST_TEXT),
        })
    }
}

/// The servers, and how many more have no usable address.
pub(super) fn parse(bytes: &[u8]) -> Result<(Vec<Listed>, usize)> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let mut reader = quick_xml::NsReader::from_str(&text);
    // A bare ampersand in one description has been known to break the whole list.
    reader.config_mut().allow_dangling_amp = true;
    let document = Document::deserialize(&mut quick_xml::de::Deserializer::borrowing(reader))
        .map_err(|why| anyhow!("it is not a list of servers: {}", plain(&why.to_string(), LONGEST_TEXT)))?;
    let count = document.items.len();
    ensure!(count > 0, "it lists no servers");
    let servers = Vec::from_iter(document.items.into_iter().filter_map(Item::listed));
    let unusable = count - servers.len();
    Ok((servers, unusable))
}
