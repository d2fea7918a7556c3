//! Game events that only need putting into words.

use crate::wire::{Parsed, Reader};

pub(super) fn read(event: u32, r: &mut Reader) -> Parsed<Option<String>> {
    Ok(Some(match event {
        0x01C3 => match (r.text()?, r.text()?) {
            (name, age) if name.is_empty() => format!("You have played for {age}."),
            (name, age) => format!("{name} has played for {age}."),
        },
        0x0257 => {
            // Its version, flags and monarch.
            r.skip(12)?;
            let guests = r.table(|r| Ok((r.flag()?, r.text()?)))?.into_iter();
            listed(
                "Guests",
                guests.map(|(_, (stores, name))| if stores { name + " (storage)" } else { name }).collect(),
            )
        }
        0x0271 => {
            let (_kind, cells, total) = (r.u32()?, r.get::<Vec<u32>>()?, r.u32()?);
            let places = cells.into_iter().map(|cell| format!("0x{cell:08X}")).collect();
            listed(&format!("{total} such houses are vacant. Their cells"), places)
        }
        0x02B4 => {
            let (_skill, _unsuitable) = (r.u32()?, r.get::<Vec<u32>>()?);
            let share = |r: &mut Reader| {
                let (_material, workmanship, units) = (r.u32()?, r.f64()?, r.u32()?);
                Ok(format!("{units} units of workmanship {:.1}", workmanship.clamp(0.0, 100.0)))
            };
            listed("You salvage", r.counted(share)?)
        }
        0x02C9 => "This place is crowded, and a portal storm is brewing.".into(),
        0x02CA => "A portal storm is about to break. Leave, or be swept away.".into(),
        0x02CB => "A portal storm has swept you away.".into(),
        0x02CC => "The portal storm has passed.".into(),
        _ => return Ok(None),
    }))
}

fn listed(heading: &str, entries: Vec<String>) -> String {
    format!("{heading}: {}.", if entries.is_empty() { "none".into() } else { entries.join(", ") })
}
