//! Puts the demo world together.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use storm_dat::{DatKind, DatWriter};
use storm_geometry::{BLOCK_SIDE, Landblock};
use storm_jobs::Pool;

use crate::art::encode::Format;
use crate::art::material::{Finish, MATERIALS, Material};
use crate::art::{Picture, nature};
use crate::build::house::house;
use crate::build::layout::{Layout, Site};
use crate::build::tiles::lay_out;
use crate::land::{self, MILL_HILL, MILL_LEVEL};
use crate::map::{HOME, OTHER_TOWNS};
use crate::models::{Thing, rock};
use crate::records::{FIRST_EXTRA, FIRST_STRUCTURE, Records};
use crate::shape::at;
use crate::town::{HOUSES, town};
use crate::{Scale, dungeon};

// What is added to reach the size of the game's own files.
const PADDING_CELLS: usize = 735_000;
const PADDING_MODELS: u16 = 15_000;
const PADDING_TEXTURES: u16 = 7_000;

pub(crate) fn generate(folder: &Path, scale: Scale, pool: &Pool) -> io::Result<()> {
    let mut portal = library(pool);
    let numbered: Vec<_> = (FIRST_STRUCTURE..).zip(HOUSES).collect();
    let (houses, shapes): (Vec<_>, Vec<_>) = pool
        .map("demo house", &numbered, |&(number, (plan, style, ..))| {
            let mut records = Records::default();
            (Layout::of(&house(plan, style), number, &mut records), records)
        })
        .into_iter()
        .unzip();
    portal.extend(shapes);

    let towns = OTHER_TOWNS.iter().map(|&(landblock, _)| town(landblock, &houses));
    let mut home = town(HOME, &houses);
    crate::life::adorn(&mut home);
    crate::green::plant(&mut home);
    let mut sites: Vec<_> = towns.chain([home]).collect();
    let mut mill = Site::new(MILL_HILL);
    mill.put(Thing::Windmill.id(), at(BLOCK_SIDE / 2.0, BLOCK_SIDE / 2.0, MILL_LEVEL), 110.0);
    sites.push(mill);
    for (number, dungeon) in (FIRST_STRUCTURE + HOUSES.len() as u16..).zip([dungeon::SMALL, dungeon::BIG]) {
        let layout = lay_out(&dungeon.tiles(), number, &mut portal);
        sites.push(Site::of(dungeon.landblock, &layout));
        if scale == Scale::Retail && dungeon.landblock == dungeon::SMALL.landblock {
            sites.extend(dungeon_copies(&layout, pool));
            portal.extend(padding_models(pool));
        }
    }

    sites.push(Site::of(
        dungeon::CAVERN,
        &lay_out(&dungeon::cavern(), FIRST_STRUCTURE + HOUSES.len() as u16 + 2, &mut portal),
    ));

    let built: HashSet<_> = sites.iter().map(|site| site.landblock).collect();
    let mut cell = Records::default();
    cell.extend(land::landblocks(&built, pool).into_iter().chain(sites.into_iter().map(Site::into_records)));
    write(folder, portal, cell)
}

/// The materials, the things and the region.
pub(crate) fn library(pool: &Pool) -> Records {
    let mut library = land::region::region(pool);
    library.extend(pool.map("demo material", MATERIALS, |&(material, finish, look)| {
        Records::made_by(|records| records.add_material(material, finish, look))
    }));
    library.extend(pool.map("demo model", Thing::ALL, |thing| {
        Records::made_by(|records| thing.model().store(thing.number(), records))
    }));
    library.extend(crate::life::records(pool));
    library
}

pub(crate) fn write(folder: &Path, portal: Records, cell: Records) -> io::Result<()> {
    std::fs::create_dir_all(folder).map_err(crate::naming(folder))?;
    for (kind, records) in
        [(DatKind::Portal, portal), (DatKind::Cell, cell), (DatKind::HighRes, crate::life::sharp_images())]
    {
        let mut writer = DatWriter::new(kind);
        records.move_to(&mut writer);
        writer.write(folder.join(kind.file_name())).map_err(io::Error::other)?;
    }
    Ok(())
}

/// Under the sea, in the two outermost rings of landblocks.
fn dungeon_copies(layout: &Layout, pool: &Pool) -> Vec<Site> {
    let everywhere = (0..255).flat_map(|x| (0..255).map(move |y| Landblock { x, y }));
    let rim = everywhere.filter(|block| block.x.min(block.y) < 2 || block.x.max(block.y) > 252);
    // The game does not take its far north-west corner for dungeons.
    let rim: Vec<_> =
        rim.filter(|block| block.x >= 8 || block.y <= 0xF8).take(PADDING_CELLS / layout.cell_count()).collect();
    pool.map("demo padding cells", &rim, |&landblock| Site::of(landblock, layout))
}

/// Rocks that stand nowhere, no two alike.
fn padding_models(pool: &Pool) -> Vec<Records> {
    let indices: Vec<u16> = (0..PADDING_MODELS).collect();
    pool.map("demo padding model", &indices, |&index| {
        let (mut records, number) = (Records::default(), FIRST_EXTRA + index);
        if index < PADDING_TEXTURES {
            let tone = u32::from(index).wrapping_mul(0x9E37_79B1) >> 8;
            records.add_texture(
                number,
                &Picture::paint(64, |u, v| nature::mottled(u, v, [tone, 0x808080], 0.2)),
                Format::Dxt1,
            );
            records.add_surface(number, Finish::Opaque, None);
        }
        let material = Material { number: FIRST_EXTRA + index % PADDING_TEXTURES, metres: [2.0; 2] };
        rock(index.into(), 1.0, material).store(number, &mut records);
        records
    })
}
