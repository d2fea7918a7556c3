//! Jobs that say what they read and write.

/// Declares the jobs that work on a struct, for a [`Schedule`](crate::Schedule).
///
/// Each line names a job and calls a function with some of the struct's fields: `&` reads one and `&mut` writes it. A
/// job with `if FIELD` is left out when that `bool` is false. The result is always that of making the calls from top to
/// bottom, but a job waits only for those above it that write what it uses, or read what it writes.
///
/// ```
/// struct Kitchen {
///     water: u32,
///     tea: u32,
///     toast: u32,
///     is_hungry: bool,
/// }
///
/// storm_jobs::jobs! {
///     impl for Kitchen {
///         "boil" => heat(&mut water),
///         "toast" if is_hungry => heat(&mut toast),
///         "brew" => pour(&water, &mut tea),
///     }
/// }
///
/// fn heat(degrees: &mut u32) {
///     *degrees = 100;
/// }
///
/// fn pour(from: &u32, into: &mut u32) {
///     *into = *from - 5;
/// }
///
/// let mut kitchen = Kitchen { water: 20, tea: 20, toast: 20, is_hungry: false };
/// storm_jobs::Schedule::of::<Kitchen>().run(&mut kitchen, &storm_jobs::Pool::new(2));
/// assert_eq!((kitchen.tea, kitchen.toast), (95, 20));
/// ```
///
/// A generic struct has its parameters in brackets: `impl['a, T: Send] for Kitchen<'a, T>`.
///
/// # Misuse that does not compile
/// Writing what was declared as read:
/// ```compile_fail,E0308
/// # struct Data { count: u32 }
/// fn add(count: &mut u32) {}
/// storm_jobs::jobs! { impl for Data { "add" => add(&count) } }
/// ```
/// Reading and writing one field through two references:
/// ```compile_fail,E0502
/// # struct Data { count: u32 }
/// fn copy(from: &u32, into: &mut u32) {}
/// storm_jobs::jobs! { impl for Data { "copy" => copy(&count, &mut count) } }
/// ```
/// Keeping a field beyond the job:
/// ```compile_fail,E0521
/// # struct Data { count: u32 }
/// fn keep(count: &'static u32) {}
/// storm_jobs::jobs! { impl for Data { "keep" => keep(&count) } }
/// ```
/// Hiding one field in another, where a later job could reach it undeclared:
/// ```compile_fail
/// struct Data<'a> { count: u32, hidden: &'a u32 }
/// fn hide<'a>(count: &'a u32, hidden: &mut &'a u32) { *hidden = count }
/// storm_jobs::jobs! { impl['a] for Data<'a> { "hide" => hide(&count, &mut hidden) } }
/// ```
/// Reading what threads cannot share:
/// ```compile_fail,E0277
/// struct Data { count: std::cell::Cell<u32> }
/// fn add(count: &std::cell::Cell<u32>) {}
/// storm_jobs::jobs! { impl for Data { "add" => add(&count) } }
/// ```
/// Writing what must stay on its thread:
/// ```compile_fail,E0277
/// struct Data { count: std::rc::Rc<u32> }
/// fn replace(count: &mut std::rc::Rc<u32>) {}
/// storm_jobs::jobs! { impl for Data { "replace" => replace(&mut count) } }
/// ```
/// A field of another struct, which would be reached through the whole of this one:
/// ```compile_fail,E0026
/// struct Inner { count: u32 }
/// struct Data { inner: Inner }
/// impl std::ops::Deref for Data {
///     type Target = Inner;
///     fn deref(&self) -> &Inner { &self.inner }
/// }
/// fn look(count: &u32) {}
/// storm_jobs::jobs! { impl for Data { "look" => look(&count) } }
/// ```
#[macro_export]
macro_rules! jobs {
    (impl $([$($parameters:tt)*])? for $data:ty {
        $($name:literal $(if $flag:ident)? => $function:ident($(& $first:ident $($second:ident)?),* $(,)?)),* $(,)?
    }) => {
        // SAFETY: a job's entry in the table and its call are made from the same list of fields.
        unsafe impl $(<$($parameters)*>)? $crate::Jobs for $data {
            fn table() -> &'static [$crate::Declaration] {
                static TABLE: &[$crate::Declaration] = &[$($crate::Declaration {
                    name: $name,
                    uses: &[$($crate::jobs!(@use $first $($second)?),)* $($crate::jobs!(@use $flag))?],
                }),*];
                TABLE
            }

            #[inline]
            #[allow(unused_variables, reason = "there may be no flags")]
            unsafe fn is_wanted(data: *const Self, job: usize) -> bool {
                let mut numbers = 0..;
                $(if numbers.next() == Some(job) {
                    // SAFETY: the caller keeps writers of the flag away.
                    return true $(&& unsafe { (*data).$flag })?;
                })*
                false
            }

            unsafe fn run(data: *mut Self, job: usize) {
                let mut numbers = 0..;
                $(if numbers.next() == Some(job) {
                    // Never run. The same call in safe code, where the compiler holds the job to its borrows.
                    let _ = |data: &mut Self| {
                        $($crate::jobs!(@check data $first $($second)?);)*
                        $($crate::jobs!(@check data $flag);)?
                        $function($($crate::jobs!(@borrow data $first $($second)?)),*)
                    };
                    // SAFETY: each is a field of the struct itself, and the caller keeps conflicting jobs away.
                    return $function($(unsafe { $crate::jobs!(@borrow data $first $($second)?) }),*);
                })*
            }
        }
    };
    (@use mut $field:ident) => { $crate::Use { field: stringify!($field), writes: true } };
    (@use $field:ident) => { $crate::Use { field: stringify!($field), writes: false } };
    (@borrow $data:ident mut $field:ident) => { &mut (*$data).$field };
    (@borrow $data:ident $field:ident) => { &(*$data).$field };
    (@check $data:ident mut $field:ident) => {{
        let Self { $field: field, .. } = &mut *$data;
        let _: &mut dyn ::core::marker::Send = field;
    }};
    (@check $data:ident $field:ident) => {{
        let Self { $field: field, .. } = &*$data;
        let _: &dyn ::core::marker::Sync = field;
    }};
}

/// A struct with jobs that work on its fields. [`jobs!`] implements it.
///
/// # Safety
/// The table is the same at every call. A job, and its flag, touch only the fields that its entry lists, in the way
/// that it lists them; may do so on any thread; and keep no reference to them.
pub unsafe trait Jobs {
    /// Each job, in order.
    #[doc(hidden)]
    fn table() -> &'static [Declaration];

    /// # Safety
    /// `data` is valid, and nothing is writing the job's fields.
    #[doc(hidden)]
    unsafe fn is_wanted(data: *const Self, job: usize) -> bool;

    /// # Safety
    /// `data` is valid, nothing else is using what the job writes, and nothing is writing what it reads.
    #[doc(hidden)]
    unsafe fn run(data: *mut Self, job: usize);
}

#[doc(hidden)]
pub struct Declaration {
    pub name: &'static str,
    pub uses: &'static [Use],
}

#[doc(hidden)]
pub struct Use {
    pub field: &'static str,
    pub writes: bool,
}

impl Use {
    fn field(&self) -> &'static str {
        // `r#count` and `count` are one field.
        self.field.trim_start_matches("r#")
    }
}

impl Declaration {
    /// The fields that keep the two jobs from running at once.
    pub(crate) fn conflicts(&self, other: &Self) -> impl Iterator<Item = &'static str> {
        let is_against = |own: &Use, theirs: &Use| own.field() == theirs.field() && (own.writes || theirs.writes);
        self.uses.iter().filter(move |own| other.uses.iter().any(|theirs| is_against(own, theirs))).map(Use::field)
    }
}
