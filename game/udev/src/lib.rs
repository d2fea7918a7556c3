//! The part of libudev that gilrs calls, opened at run time as the window's and the sound's libraries are.
//!
//! The crate of this name on crates.io would make every build need libudev's headers, and every start the library.
//! Here [`udev_new`] answers null where that is missing, and the game goes on without gamepads.

#![expect(non_camel_case_types, reason = "the names are libudev's")]

use std::ffi::{c_char, c_int, c_void};
use std::sync::LazyLock;

use libloading::Library;

/// Global because the callers pass nothing else along. It is never unloaded.
// SAFETY: libudev runs no code of note when it is loaded.
static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| unsafe { Library::new("libudev.so.1") }.ok());

macro_rules! handles {
    ($($name:ident),*) => {$(
        /// Known only by its address.
        pub type $name = c_void;
    )*};
}

handles!(udev, udev_device, udev_enumerate, udev_list_entry, udev_monitor);

/// Each answers zero or null if the library lacks it.
macro_rules! functions {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        /// # Safety
        /// As libudev's manual says of the function with this name.
        pub unsafe fn $name($($argument: $type),*) -> $result {
            type Function = unsafe extern "C" fn($($type),*) -> $result;
            // SAFETY: that is its signature in libudev.h, and the caller keeps its contract.
            unsafe {
                let found = LIBRARY.as_ref().and_then(|it| it.get::<Function>(stringify!($name).as_bytes()).ok());
                found.map_or_else(Default::default, |function| function($($argument),*))
            }
        }
    )*};
}

type Handle = *mut c_void;
type Text = *const c_char;

functions! {
    udev_new() -> Handle;
    udev_ref(context: Handle) -> Handle;
    udev_unref(context: Handle) -> Handle;
    udev_list_entry_get_next(entry: Handle) -> Handle;
    udev_list_entry_get_name(entry: Handle) -> Text;
    udev_list_entry_get_value(entry: Handle) -> Text;
    udev_device_new_from_syspath(context: Handle, path: Text) -> Handle;
    udev_device_ref(device: Handle) -> Handle;
    udev_device_unref(device: Handle) -> Handle;
    udev_device_get_action(device: Handle) -> Text;
    udev_device_get_devnode(device: Handle) -> Text;
    udev_device_get_syspath(device: Handle) -> Text;
    udev_device_get_properties_list_entry(device: Handle) -> Handle;
    udev_device_get_property_value(device: Handle, key: Text) -> Text;
    udev_enumerate_new(context: Handle) -> Handle;
    udev_enumerate_unref(search: Handle) -> Handle;
    udev_enumerate_add_match_subsystem(search: Handle, subsystem: Text) -> c_int;
    udev_enumerate_add_match_property(search: Handle, key: Text, value: Text) -> c_int;
    udev_enumerate_scan_devices(search: Handle) -> c_int;
    udev_enumerate_get_list_entry(search: Handle) -> Handle;
    udev_monitor_new_from_netlink(context: Handle, name: Text) -> Handle;
    udev_monitor_unref(monitor: Handle) -> Handle;
    udev_monitor_filter_add_match_subsystem_devtype(monitor: Handle, subsystem: Text, kind: Text) -> c_int;
    udev_monitor_enable_receiving(monitor: Handle) -> c_int;
    udev_monitor_get_fd(monitor: Handle) -> c_int;
    udev_monitor_receive_device(monitor: Handle) -> Handle;
}
