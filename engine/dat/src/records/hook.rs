//! Things that happen at a moment of an animation or script.

use super::Frame;
use super::swaps::GfxObjId;
use crate::Fault;
use crate::error::bail;
use crate::wire::{Form, Reader, Wire, Writer};
use ultraviolet::Vec3;

/// An event, and the direction of play in which it fires.
#[derive(Clone, Debug, PartialEq)]
pub struct Hook {
    /// 0: either way; 1: playing forwards; −1: playing backwards.
    pub direction: i32,
    /// What happens.
    pub kind: HookKind,
}

sequential_structs! {
    /// The wedge that an attack sweeps.
    #[derive(Copy, Default)]
    struct AttackCone { part_index: u32, left_x: f32, left_y: f32, right_x: f32, right_y: f32, radius: f32, height: f32 }
}

/// Declares each kind of hook with its type number. `field: Type => Form` is as in `sequential_structs!`.
macro_rules! hook_kinds {
    ($($number:literal => $name:ident $({
        $($field:ident $(as $shown:literal)?: $type:ty $(=> $form:ty)?),*
    })?,)*) => {
        /// What a hook does. Those with `start`, `end` and `time` ramp a value over that many seconds.
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged, rename_all_fields = "PascalCase"))]
        #[allow(missing_docs)]
        pub enum HookKind {$(
            $name $({$(
                $(#[cfg_attr(feature = "serde", serde(rename = $shown))])?
                #[cfg_attr(feature = "serde", serde(serialize_with = "crate::show::Show::show"))]
                $field: $type
            ),*})?
        ),*}

        impl HookKind {
            fn number(&self) -> u32 {
                match self { $(Self::$name { .. } => $number),* }
            }

            fn read(r: &mut Reader, number: u32) -> Result<Self, Fault> {
                Ok(match number {
                    $($number => Self::$name $({ $($field: <form!($($form)?) as Form<$type>>::read(r)?),* })?,)*
                    // Hooks carry no length, so an unknown one cannot be skipped.
                    _ => bail!("hook type {number} is unknown"),
                })
            }

            fn write(&self, w: &mut Writer) {
                match self {
                    $(Self::$name $({ $($field),* })? => { $($(<form!($($form)?) as Form<$type>>::write($field, w);)*)? })*
                }
            }
        }
    };
}

hook_kinds! {
    0 => Nothing,
    1 => Sound { id: u32 },
    2 => SoundTable { sound_type: u32 },
    3 => Attack { attack_cone: AttackCone },
    4 => AnimationDone,
    5 => ReplacePart { part_index: u8, part_id: u32 => GfxObjId },
    6 => Ethereal { ethereal: bool },
    7 => TransparentPart { part_index: u32, start: f32, end: f32, time: f32 },
    8 => Luminous { start: f32, end: f32, time: f32 },
    9 => LuminousPart { part_index: u32, start: f32, end: f32, time: f32 },
    10 => Diffuse { start: f32, end: f32, time: f32 },
    11 => DiffusePart { part_index: u32, start: f32, end: f32, time: f32 },
    12 => Scale { end: f32, time: f32 },
    13 => CreateParticle { emitter_info_id: u32, part_index: u32, offset: Frame, emitter_id: u32 },
    14 => DestroyParticle { emitter_id: u32 },
    15 => StopParticle { emitter_id: u32 },
    16 => NoDraw { no_draw: bool },
    17 => DefaultScript,
    18 => DefaultScriptPart { part_index: u32 },
    19 => CallScript { pes as "PES": u32, pause: f32 },
    20 => Transparent { start: f32, end: f32, time: f32 },
    21 => SoundTweaked { sound_id: u32, probability: f32, priority: f32, volume: f32 },
    22 => SetOmega { axis: Vec3 },
    23 => TextureVelocity { u_speed: f32, v_speed: f32 },
    24 => TextureVelocityPart { part_index: u32, u_speed: f32, v_speed: f32 },
    25 => SetLight { lights_on: bool },
    26 => CreateBlockingParticle { emitter_info_id: u32, part_index: u32, offset: Frame, emitter_id: u32 },
}

impl Wire for Hook {
    const MIN_SIZE: usize = 8;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let (number, direction) = r.read()?;
        let kind = HookKind::read(r, number)?;
        r.align()?;
        Ok(Self { direction, kind })
    }

    fn write(&self, w: &mut Writer) {
        self.kind.write(w.put(&self.kind.number()).put(&self.direction));
        w.align();
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Hook {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        #[serde(rename_all = "PascalCase")]
        struct Flat<'a> {
            hook_type: u32,
            direction: i32,
            #[serde(flatten)]
            kind: &'a HookKind,
        }
        Flat { hook_type: self.kind.number(), direction: self.direction, kind: &self.kind }.serialize(serializer)
    }
}
