//! What a new character will look like. In the world, the server works this out.

use storm_dat::{ClothingTable, Dats, ModelChanges, PaletteSet};
use storm_net::{Appearance, Object, Physics, SubPalette, Weenie};

use super::Draft;

fn change(looks: &mut Appearance, changes: &ModelChanges) {
    looks.sub_palettes.extend(changes.sub_palettes.iter().copied().map(SubPalette::from));
    looks.textures.extend(&changes.textures);
    looks.parts.extend(&changes.parts);
}

impl Draft {
    /// An object with no guid and no place, to show. `None` if the dats lack the table. This reads the files.
    pub fn figure(&self, dats: &Dats) -> Option<Object> {
        let (body, [eyes, nose, mouth, hair_colour, eye_colour, hair]) =
            (self.gender()?, self.choices.face.map(|it| it as usize));
        let (hair, eyes) = (body.hair_styles.get(hair)?, body.eyes.get(eyes)?);
        let setup = if hair.setup == 0 { body.setup } else { hair.setup };
        let mut looks = Appearance { base_palette: body.base_palette, ..Appearance::default() };
        let eyes = if hair.is_bald { &eyes.bald_changes } else { &eyes.changes };
        for changes in
            [&body.base_changes, &hair.changes, eyes, &body.noses.get(nose)?.changes, &body.mouths.get(mouth)?.changes]
        {
            change(&mut looks, changes);
        }

        let shade = |set: u32, shade: f64| dats.get::<PaletteSet>(set).ok()?.shade(shade);
        let colours = [
            (shade(body.skin_colours, self.shades[0]), 0..192),
            (shade(*body.hair_colours.get(hair_colour)?, self.shades[1]), 192..256),
            (body.eye_colours.get(eye_colour).copied(), 256..320),
        ];
        looks.sub_palettes.extend(
            colours.into_iter().filter_map(|(palette, colours)| Some(SubPalette { palette: palette?, colours })),
        );

        // A shirt goes over the trousers, and shoes and hat over both.
        for (at, garments) in [(2, &body.trousers), (1, &body.shirts), (3, &body.shoes), (0, &body.hats)] {
            let [style, dye] = self.choices.clothes[at];
            if let Some(table) =
                garments.get(style as usize).and_then(|it| dats.get::<ClothingTable>(it.clothing_table).ok())
            {
                let fit = if table.fits.iter().any(|fit| fit.0 == setup) { setup } else { body.setup };
                change(&mut looks, &table.worn(fit, dye, |set| shade(set, self.shades[2 + at])));
            }
        }
        let physics = Physics {
            setup: Some(setup),
            motion_table: Some(body.motion_table).filter(|&id| id != 0),
            scale: Some(body.scale as f32 / 100.0).filter(|&scale| scale > 0.0),
            ..Physics::default()
        };
        let weenie = Weenie { name: self.name.clone(), item_type: Weenie::CREATURE, ..Weenie::default() };
        Some(Object { appearance: looks, physics, weenie, ..Object::default() })
    }
}
