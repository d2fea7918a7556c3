//! Declares a record's fields once, for its struct, its serialised form and its stored form.

/// Declares plain structs with public fields. `field as "Name"` gives a serialised name that is not the PascalCase one.
macro_rules! structs {
    ($($(#[$meta:meta])* struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident $(as $shown:literal)?: $type:ty),* $(,)?
    })*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "PascalCase"))]
        #[allow(missing_docs, reason = "a field is described where its name is not enough")]
        $(#[$meta])*
        pub struct $name {$(
            $(#[$field_meta])*
            $(#[cfg_attr(feature = "serde", serde(rename = $shown))])?
            #[cfg_attr(feature = "serde", serde(serialize_with = "crate::show::Show::show"))]
            #[cfg_attr(feature = "serde", serde(skip_serializing_if = "crate::show::Show::is_absent"))]
            pub $field: $type,
        )*}

        #[cfg(feature = "serde")]
        crate::show::as_serialized!($name);
    )*};
}

/// As `structs!`, for those stored as nothing but their fields in order. `field: Type => Form` names a stored form that
/// is not the type's own.
macro_rules! sequential_structs {
    ($($(#[$meta:meta])* struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident $(as $shown:literal)?: $type:ty $(=> $form:ty)?),* $(,)?
    })*) => {$(
        structs! { $(#[$meta])* struct $name { $($(#[$field_meta])* $field $(as $shown)?: $type),* } }

        impl crate::wire::Wire for $name {
            const MIN_SIZE: usize = 0 $(+ <form!($($form)?) as crate::wire::Form<$type>>::MIN_SIZE)*;

            #[inline]
            fn read(r: &mut crate::wire::Reader) -> Result<Self, crate::Fault> {
                Ok(Self { $($field: <form!($($form)?) as crate::wire::Form<$type>>::read(r)?),* })
            }

            fn write(&self, w: &mut crate::wire::Writer) {
                $(<form!($($form)?) as crate::wire::Form<$type>>::write(&self.$field, w);)*
            }
        }
    )*};
}

macro_rules! form {
    () => {
        crate::wire::Usual
    };
    ($form:ty) => {
        $form
    };
}
