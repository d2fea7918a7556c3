//! The rules of the outdoors: heights, calendar, sky, ambient sound, scenery and terrain textures.

use super::Frame;
use crate::Fault;
use crate::error::bail;
use crate::wire::{Reader, Wire, Writer, with_presence};

structs! {
    /// Everything that landblocks share.
    #[derive(Default)]
    struct Region {
        id: u32,
        region_number: u32,
        version: u32,
        region_name: String,
        land_defs: LandDefs,
        game_time: GameTime,
        /// 1: has sound; 2: has scenes; 0x10: has a sky; 0x200: has `region_misc`.
        parts_mask: u32,
        sky_info: Option<SkyInfo>,
        sound_info: Option<SoundInfo>,
        scene_info: Option<SceneInfo>,
        terrain_info: TerrainInfo,
        region_misc: Option<RegionMisc>,
    }

    /// A model that crosses the sky.
    #[derive(Copy, Default)]
    struct SkyObject {
        begin_time: f32, end_time: f32, begin_angle: f32, end_angle: f32, tex_velocity_x: f32, tex_velocity_y: f32,
        /// A GfxObj or a Setup.
        default_gfx_object_id: u32,
        /// A PhysicsScript, or 0. Regions from before August 2012 do not store it.
        default_pes_object_id: u32,
        properties: u32,
    }

    /// How terrain is textured. Only type 0 is known.
    #[derive(Default)]
    struct LandSurf { r#type: u32, tex_merge: TexMerge }
}

sequential_structs! {
    /// The dimensions of the land.
    struct LandDefs {
        num_block_length: i32, num_block_width: i32, square_length: f32, l_block_length: i32, vertex_per_cell: i32,
        max_obj_height: f32, sky_height: f32, road_width: f32, land_height_table: [f32; 256],
    }

    /// The calendar.
    #[derive(Default)]
    struct GameTime {
        zero_time_of_year: f64, zero_year: u32, day_length: f32, days_per_year: u32, year_spec: String,
        times_of_day: Vec<TimeOfDay>, days_of_week: Vec<String>, seasons: Vec<Season>,
    }

    /// A named part of the day.
    #[derive(Default)]
    struct TimeOfDay { start: f32, is_night: bool, name: String }

    /// A named part of the year.
    #[derive(Default)]
    struct Season { start: u32, name: String }

    /// The skies that a day can have.
    #[derive(Default)]
    struct SkyInfo { tick_size: f64, light_tick_size: f64, day_groups: Vec<DayGroup> }

    /// One kind of day.
    #[derive(Default)]
    struct DayGroup { chance_of_occur: f32, day_name: String, sky_objects: Vec<SkyObject>, sky_time: Vec<SkyTime> }

    /// Light and fog at one moment of the day.
    #[derive(Default)]
    struct SkyTime {
        begin: f32, dir_bright: f32, dir_heading: f32, dir_pitch: f32, dir_color: u32, amb_bright: f32, amb_color: u32,
        min_world_fog: f32, max_world_fog: f32, world_fog_color: u32, world_fog: u32, sky_obj_replace: Vec<SkyReplace>,
    }

    /// A change to one of the day's sky objects. A `gfx_obj_id` of 0 and a `transparent` of −1 change nothing.
    #[derive(Copy, Default)]
    struct SkyReplace {
        object_index: u32, gfx_obj_id: u32, rotate: f32, transparent: f32, luminosity: f32, max_bright: f32,
    }

    /// The ambient sounds of each kind of place.
    #[derive(Default)]
    struct SoundInfo { stb_desc as "STBDesc": Vec<AmbientTable> }

    /// A SoundTable, and the sounds to play from it.
    #[derive(Default)]
    struct AmbientTable { stb_id as "STBId": u32, ambient_sounds: Vec<AmbientSound> }

    /// A key of a sound table, and how often it plays. A `base_chance` of 0 means continuously.
    #[derive(Copy, Default)]
    struct AmbientSound { s_type: u32, volume: f32, base_chance: f32, min_rate: f32, max_rate: f32 }

    /// The kinds of scenery.
    #[derive(Default)]
    struct SceneInfo { scene_types: Vec<SceneType> }

    /// A choice of [`Scene`]s, and an index into the ambient tables (`u32::MAX` for none).
    #[derive(Default)]
    struct SceneType { stb_index: u32, scenes: Vec<u32> }

    /// The kinds of ground.
    #[derive(Default)]
    struct TerrainInfo { terrain_types: Vec<TerrainType>, land_surfaces: LandSurf }

    /// One kind of ground. `scene_types` takes a vertex's scenery type to a [`SceneType`] (`u32::MAX` for none).
    #[derive(Default)]
    struct TerrainType { terrain_name: String, terrain_color: u32, scene_types: Vec<u32> }

    /// The textures of the ground, and the masks that blend them.
    #[derive(Default)]
    struct TexMerge {
        base_tex_size: u32,
        corner_terrain_maps: Vec<TerrainMask>,
        side_terrain_maps: Vec<TerrainMask>,
        road_maps: Vec<RoadMask>,
        terrain_desc: Vec<TerrainDesc>,
    }

    /// A SurfaceTexture that blends in the corners given by its code.
    #[derive(Copy, Default)]
    struct TerrainMask { t_code: u32, texture_id: u32 }

    /// A SurfaceTexture that lays a road through the corners given by its code.
    #[derive(Copy, Default)]
    struct RoadMask { r_code: u32, texture_id: u32 }

    /// The texture of one terrain type. Type 32 is the road.
    #[derive(Copy, Default)]
    struct TerrainDesc { terrain_type: u32, terrain_tex: TerrainTex }

    /// A ground texture and its detail texture, both SurfaceTextures.
    #[derive(Copy, Default)]
    struct TerrainTex {
        texture_id: u32, tex_tiling: u32, max_vert_bright: u32, min_vert_bright: u32, max_vert_saturate: u32,
        min_vert_saturate: u32, max_vert_hue: u32, min_vert_hue: u32, detail_tex_tiling: u32, detail_texture_id: u32,
    }

    /// Ids for the map and the original developers' tests.
    #[derive(Copy, Default)]
    struct RegionMisc {
        version: u32, game_map_id as "GameMapID": u32, autotest_map_id: u32, autotest_map_size: u32,
        clear_cell_id: u32, clear_monster_id: u32,
    }

    /// Objects that may be scattered over a cell of land.
    #[derive(Default)]
    struct Scene { id: u32, objects: Vec<SceneObject> }

    /// A model, which can be 0, and the rules for placing it.
    #[derive(Copy, Default)]
    struct SceneObject {
        object_id: u32, base_loc: Frame, frequency: f32, displace_x: f32, displace_y: f32, min_scale: f32,
        max_scale: f32, max_rotation: f32, min_slope: f32, max_slope: f32, align: u32, orient: u32, weenie_obj: u32,
    }
}

impl Default for LandDefs {
    /// A map of 255 × 255 landblocks of 8 × 8 cells, with heights in steps of two metres.
    fn default() -> Self {
        Self {
            num_block_length: 255,
            num_block_width: 255,
            square_length: 24.0,
            l_block_length: 8,
            vertex_per_cell: 1,
            max_obj_height: 200.0,
            sky_height: 1000.0,
            road_width: 5.0,
            land_height_table: std::array::from_fn(|index| index as f32 * 2.0),
        }
    }
}

impl Region {
    /// The id of the game's one region.
    pub const ID: u32 = 0x1300_0000;
}

const HAS_SOUND: u32 = 0x1;
const HAS_SCENES: u32 = 0x2;
const HAS_SKY: u32 = 0x10;
const HAS_MISC: u32 = 0x200;

impl Wire for Region {
    const MIN_SIZE: usize = LandDefs::MIN_SIZE;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let [id, region_number, version] = r.read()?;
        let (region_name, land_defs, game_time) = (r.read()?, r.read()?, r.read()?);
        let parts_mask: u32 = r.read()?;
        Ok(Self {
            id,
            region_number,
            version,
            region_name,
            land_defs,
            game_time,
            parts_mask,
            sky_info: r.read_if(parts_mask & HAS_SKY != 0)?,
            sound_info: r.read_if(parts_mask & HAS_SOUND != 0)?,
            scene_info: r.read_if(parts_mask & HAS_SCENES != 0)?,
            terrain_info: r.read()?,
            region_misc: r.read_if(parts_mask & HAS_MISC != 0)?,
        })
    }

    fn write(&self, w: &mut Writer) {
        let sections = [
            (HAS_SKY, self.sky_info.is_some()),
            (HAS_SOUND, self.sound_info.is_some()),
            (HAS_SCENES, self.scene_info.is_some()),
            (HAS_MISC, self.region_misc.is_some()),
        ];
        w.put(&[self.id, self.region_number, self.version]).put(&self.region_name);
        w.put(&self.land_defs).put(&self.game_time).put(&with_presence(self.parts_mask, sections));
        w.put_some(&self.sky_info).put_some(&self.sound_info).put_some(&self.scene_info);
        w.put(&self.terrain_info).put_some(&self.region_misc);
    }
}

impl Wire for SkyObject {
    const MIN_SIZE: usize = 32;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        Ok(Self {
            begin_time: r.read()?,
            end_time: r.read()?,
            begin_angle: r.read()?,
            end_angle: r.read()?,
            tex_velocity_x: r.read()?,
            tex_velocity_y: r.read()?,
            default_gfx_object_id: r.read()?,
            default_pes_object_id: r.read_if(!r.old_sky)?.unwrap_or(0),
            properties: r.read()?,
        })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&[self.begin_time, self.end_time, self.begin_angle, self.end_angle]);
        w.put(&[self.tex_velocity_x, self.tex_velocity_y]);
        w.put(&[self.default_gfx_object_id, self.default_pes_object_id, self.properties]);
    }
}

impl Wire for LandSurf {
    const MIN_SIZE: usize = 4 + TexMerge::MIN_SIZE;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        match r.read::<u32>()? {
            0 => Ok(Self { r#type: 0, tex_merge: r.read()? }),
            other => bail!("terrain texturing of type {other} is not supported"),
        }
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.r#type).put(&self.tex_merge);
    }
}
