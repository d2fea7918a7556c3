//! How each character looked when it was last played here. A server's list of characters has only their names.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use storm_dat::{PartSwap, TextureSwap};
use storm_net::{Appearance, Character, Object, Physics, SubPalette, Weenie};

const VERSION: u32 = 1;

/// One file of the cache. One that cannot be used counts as missing.
#[derive(Serialize, Deserialize)]
pub(super) struct Likeness {
    version: u32,
    /// A guid is given out again once its character is gone.
    name: String,
    setup: Option<u32>,
    motion_table: Option<u32>,
    scale: Option<f32>,
    base_palette: u32,
    sub_palettes: Vec<(u32, u16, u16)>,
    textures: Vec<(u8, u32, u32)>,
    parts: Vec<(u8, u32)>,
}

/// One for each character, so that several clients never write the same.
pub(super) fn path_of(cache: &Path, server: &str, guid: u32) -> PathBuf {
    let server = server.trim().to_lowercase().replace(|it: char| !it.is_ascii_alphanumeric(), "-");
    cache.join("characters").join(format!("{server:.100}-{guid:08X}.json"))
}

impl Likeness {
    pub(super) fn of(Object { weenie, physics, appearance, .. }: &Object) -> Self {
        Self {
            version: VERSION,
            name: weenie.name.clone(),
            setup: physics.setup,
            motion_table: physics.motion_table,
            scale: physics.scale,
            base_palette: appearance.base_palette,
            sub_palettes: appearance
                .sub_palettes
                .iter()
                .map(|it| (it.palette, it.colours.start, it.colours.end))
                .collect(),
            textures: appearance.textures.iter().map(|it| (it.part, it.old, it.new)).collect(),
            parts: appearance.parts.iter().map(|it| (it.part, it.model)).collect(),
        }
    }

    pub(super) fn save(&self, path: &Path) -> std::io::Result<()> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        storm_files::write(path, &serde_json::to_vec(self)?)
    }

    /// An object with no guid and no place, to show.
    pub(super) fn figure(path: &Path, character: &Character) -> Option<Object> {
        let it: Self = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
        // An administrator's name has a plus in some messages only.
        let is_own = it.name.trim_start_matches('+') == character.name.trim_start_matches('+');
        (it.version == VERSION && is_own).then(|| Object {
            weenie: Weenie { name: it.name, item_type: Weenie::CREATURE, ..Weenie::default() },
            physics: Physics { setup: it.setup, motion_table: it.motion_table, scale: it.scale, ..Physics::default() },
            appearance: Appearance {
                base_palette: it.base_palette,
                sub_palettes: it
                    .sub_palettes
                    .into_iter()
                    .map(|(palette, from, to)| SubPalette { palette, colours: from..to })
                    .collect(),
                textures: it.textures.into_iter().map(|(part, old, new)| TextureSwap { part, old, new }).collect(),
                parts: it.parts.into_iter().map(|(part, model)| PartSwap { part, model }).collect(),
            },
            ..Object::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn looks_come_back_only_for_the_same_character_from_a_whole_file_of_this_version() {
        let (cache, mut own) = (tempfile::tempdir().unwrap(), Object::default());
        (own.weenie.name, own.physics.setup, own.physics.scale) = ("Ada".into(), Some(7), Some(1.25));
        own.appearance = Appearance {
            base_palette: 1,
            sub_palettes: vec![SubPalette { palette: 2, colours: 8..24 }],
            textures: vec![TextureSwap { part: 3, old: 4, new: 5 }],
            parts: vec![PartSwap { part: 6, model: 7 }],
        };
        let path = path_of(cache.path(), " ../Host:9000", 9);
        assert_eq!(path, cache.path().join("characters").join("---host-9000-00000009.json"));
        let shown = |name: &str| {
            let figure = Likeness::figure(&path, &Character { guid: 9, name: name.into(), being_deleted: false })?;
            Some((figure.physics, figure.appearance))
        };
        assert_eq!(shown("Ada"), None);
        Likeness::of(&own).save(&path).unwrap();
        assert_eq!([shown("+Ada"), shown("Bo")], [Some((own.physics, own.appearance)), None]);
        let whole = std::fs::read_to_string(&path).unwrap();
        for other in [&whole[..whole.len() / 2], &whole.replace("\"version\":1", "\"version\":2")] {
            std::fs::write(&path, other).unwrap();
            assert_eq!(shown("Ada"), None);
        }
    }
}
