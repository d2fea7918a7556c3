//! Values that have one form on the wire, and macros that declare a layout once.

use smol_str::SmolStr;
use ultraviolet::Vec3;

use super::{Parsed, Reader, Writer};

/// A value that can be read.
pub(crate) trait Field: Sized {
    fn read(r: &mut Reader) -> Parsed<Self>;
}

/// A value that a client sends.
pub(crate) trait Sent {
    fn write(&self, w: &mut Writer);

    /// Shows `visit` each text in it that the user may have typed.
    fn texts(&mut self, _visit: &mut dyn FnMut(&mut String)) {}
}

macro_rules! plain_fields {
    ($($type:ty: $read:expr),*) => {$(
        impl Field for $type {
            fn read(r: &mut Reader) -> Parsed<Self> {
                $read(r)
            }
        }
    )*};
}
plain_fields!(u8: Reader::u8, u16: Reader::u16, u32: Reader::u32, i32: Reader::i32, u64: Reader::u64);
plain_fields!(f32: Reader::f32, f64: Reader::f64, String: Reader::text, bool: Reader::flag);

macro_rules! sent_numbers {
    ($($type:ty)*) => {$(
        impl Sent for $type {
            fn write(&self, w: &mut Writer) {
                w.bytes(&self.to_le_bytes());
            }
        }
    )*};
}
sent_numbers!(u8 u16 u32 i32 u64 i64 f32 f64);

impl Sent for Vec3 {
    fn write(&self, w: &mut Writer) {
        w.floats(self.as_slice());
    }
}

impl Sent for bool {
    fn write(&self, w: &mut Writer) {
        w.words(&[u32::from(*self)]);
    }
}

impl Sent for String {
    fn write(&self, w: &mut Writer) {
        w.text(self);
    }

    fn texts(&mut self, visit: &mut dyn FnMut(&mut String)) {
        visit(self);
    }
}

impl Field for SmolStr {
    fn read(r: &mut Reader) -> Parsed<Self> {
        r.borrowed_text().map(Self::new)
    }
}

impl<T: Field + Copy + Default, const N: usize> Field for [T; N] {
    fn read(r: &mut Reader) -> Parsed<Self> {
        r.array(T::read)
    }
}

/// A u32 count, then the items.
impl<T: Field> Field for Vec<T> {
    fn read(r: &mut Reader) -> Parsed<Self> {
        r.counted(T::read)
    }
}

impl<T: Sent> Sent for Vec<T> {
    fn write(&self, w: &mut Writer) {
        w.words(&[self.len() as u32]);
        self.iter().for_each(|item| item.write(w));
    }
}

/// Declares structs that are sent as nothing but their public fields, in order.
macro_rules! layouts {
    ($($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* pub $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq)]
        #[allow(missing_docs, reason = "a field is described where its name is not enough")]
        pub struct $name { $($(#[$doc])* pub $field: $type),* }

        impl $crate::wire::Field for $name {
            fn read(r: &mut $crate::wire::Reader) -> $crate::wire::Parsed<Self> {
                Ok(Self { $($field: r.get()?),* })
            }
        }
    )*};
}

/// Declares an enum that is sent as a u32. Another number is malformed.
macro_rules! numbered {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $number:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs, reason = "a variant is described where its name is not enough")]
        pub enum $name { $($(#[$doc])* $variant = $number),* }

        impl $name {
            /// In the order of their numbers.
            pub const ALL: [Self; [$($number),*].len()] = [$(Self::$variant),*];

            /// The one that is sent as `number`.
            pub fn numbered(number: u32) -> Option<Self> {
                Self::ALL.into_iter().find(|&it| it as u32 == number)
            }
        }

        impl $crate::wire::Field for $name {
            fn read(r: &mut $crate::wire::Reader) -> $crate::wire::Parsed<Self> {
                Self::numbered(r.u32()?).ok_or($crate::wire::Malformed("it holds a number that means nothing"))
            }
        }

        impl $crate::wire::Sent for $name {
            fn write(&self, w: &mut $crate::wire::Writer) {
                w.words(&[*self as u32]);
            }
        }
    };
}

/// Declares an enum of actions: each one's type, then its fields in the order sent. `Name(label: T)` is a tuple variant.
macro_rules! actions {
    ($(#[$meta:meta])* pub enum $name:ident {$(
        $(#[$doc:meta])*
        $kind:literal => $variant:ident $(($only:ident: $only_type:ty))? $({ $($field:ident: $type:ty),* })?
    ),* $(,)?}) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[allow(missing_docs, reason = "an action is described where its names are not enough")]
        pub enum $name { $($(#[$doc])* $variant $(($only_type))? $({ $($field: $type),* })?),* }

        impl $name {
            pub(super) fn read(kind: u32, _r: &mut $crate::wire::Reader) -> $crate::wire::Parsed<Option<Self>> {
                Ok(Some(match kind {
                    $($kind => Self::$variant $((_r.get::<$only_type>()?))? $({ $($field: _r.get()?),* })?,)*
                    _ => return Ok(None),
                }))
            }
        }

        impl $crate::wire::Sent for $name {
            fn write(&self, w: &mut $crate::wire::Writer) {
                match self {$(
                    Self::$variant $(($only))? $({ $($field),* })? => {
                        w.words(&[$kind]) $(.put($only))? $($(.put($field))*)?;
                    }
                )*}
            }

            fn texts(&mut self, _visit: &mut dyn FnMut(&mut String)) {
                match self {$(
                    Self::$variant $(($only))? $({ $($field),* })? => {
                        $($crate::wire::Sent::texts($only, _visit);)?
                        $($($crate::wire::Sent::texts($field, _visit);)*)?
                    }
                )*}
            }
        }
    };
}

/// Lets the contents of each of these variants be turned into the enum.
macro_rules! wraps {
    ($name:ident: $($variant:ident($type:ty)),* $(,)?) => {$(
        impl From<$type> for $name {
            fn from(contents: $type) -> Self {
                Self::$variant(contents.into())
            }
        }
    )*};
}

pub(crate) use {actions, layouts, numbered, wraps};
