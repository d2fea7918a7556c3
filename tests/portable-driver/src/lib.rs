//! A Vulkan driver that is Mesa's software one, but offers no more than MoltenVK does.
//!
//! It lies beneath the loader, which hides it from a program that does not ask for portable drivers, and beneath the
//! validation layer, which then enforces the portability subset. It has none of that subset's options.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::transmute_copy;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::{ptr, slice};

use ash::khr::portability_subset;
use ash::vk::{self, StructureType as Kind};
use libloading::Library;

/// What it calls itself.
pub const NAME: &str = "portable stand-in";
/// Metal keeps timestamps in a buffer of at most 32 KiB.
const MOST_TIMESTAMPS: u32 = 4096;

/// Writes the file that `$VK_DRIVER_FILES` is to name. Cargo has put the driver beside the test that calls this.
pub fn manifest_in(folder: &Path) -> PathBuf {
    let library = std::env::current_exe().unwrap().with_file_name("libstorm_portable_driver.so");
    let driver = format!(r#"{{"library_path": {library:?}, "api_version": "1.3.0", "is_portability_driver": true}}"#);
    let path = folder.join("portable.json");
    std::fs::write(&path, format!(r#"{{"file_format_version": "1.0.1", "ICD": {driver}}}"#)).unwrap();
    path
}

// A driver's entry points are given nothing of its own, so these are global.
// SAFETY: the loader would load the same library.
static MESA: LazyLock<Library> = LazyLock::new(|| unsafe { Library::new("libvulkan_lvp.so") }.unwrap());
static REPLACED: Mutex<Vec<(CString, unsafe extern "system" fn())>> = Mutex::new(Vec::new());

type Any = *const c_void;

/// Mesa's function of that name. It must have the type `F`.
unsafe fn mesa<F: Copy>(name: &CStr) -> F {
    let replaced = REPLACED.lock().unwrap().iter().find(|it| it.0.as_c_str() == name).map(|it| it.1);
    // SAFETY: the caller's promise.
    unsafe { replaced.map_or_else(|| *MESA.get(name.to_bytes_with_nul()).unwrap(), |it| transmute_copy(&it)) }
}

/// Defines functions that the loader gets in place of Mesa's. Each is given the one that it replaces.
macro_rules! replace {
    ($($name:literal |$real:ident, $($argument:ident: $type:ty),*| -> $result:ty $body:block)*) => {
        fn replacement(name: &CStr, real: vk::PFN_vkVoidFunction) -> vk::PFN_vkVoidFunction {
            $(if name == $name {
                unsafe extern "system" fn ours($($argument: $type),*) -> $result {
                    // SAFETY: this is the signature of the function named, and the loader keeps its contract.
                    unsafe {
                        let $real: unsafe extern "system" fn($($type),*) -> $result = mesa($name);
                        $body
                    }
                }
                let real = real?;
                REPLACED.lock().unwrap().push((name.into(), real));
                // SAFETY: Vulkan hands out every function in this form.
                return Some(unsafe { transmute_copy(&(ours as *const ())) });
            })*
            real
        }
    };
}

/// # Safety
/// Only the loader calls it.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn vk_icdNegotiateLoaderICDInterfaceVersion(version: *mut u32) -> vk::Result {
    // SAFETY: Mesa's has the same signature and contract.
    unsafe { mesa::<unsafe extern "system" fn(_) -> _>(c"vk_icdNegotiateLoaderICDInterfaceVersion")(version) }
}

/// # Safety
/// Only the loader calls it.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn vk_icdGetInstanceProcAddr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: Mesa's has the same signature and contract.
    unsafe {
        let real = mesa::<vk::PFN_vkGetInstanceProcAddr>(c"vk_icdGetInstanceProcAddr")(instance, name);
        replacement(CStr::from_ptr(name), real)
    }
}

/// The structure of type `T` in the chain that starts at `link`.
unsafe fn chained<'a, T>(mut link: *mut c_void, kind: Kind) -> Option<&'a mut T> {
    // SAFETY: every link starts as this structure does, and its kind says what it is.
    unsafe {
        while let Some(head) = link.cast::<vk::BaseOutStructure<'_>>().as_ref() {
            if head.s_type == kind {
                return link.cast::<T>().as_mut();
            }
            link = head.p_next.cast();
        }
    }
    None
}

/// Answers one of Vulkan's questions whose answer is a list.
unsafe fn list<T: Copy>(all: &[T], count: &mut u32, into: *mut T) -> vk::Result {
    *count = if into.is_null() { all.len() as u32 } else { (*count).min(all.len() as u32) };
    if !into.is_null() {
        // SAFETY: the caller has room for `count`.
        unsafe { ptr::copy_nonoverlapping(all.as_ptr(), into, *count as usize) };
    }
    if (*count as usize) < all.len() { vk::Result::INCOMPLETE } else { vk::Result::SUCCESS }
}

fn limit(features: &mut vk::PhysicalDeviceFeatures) {
    *features = (features.geometry_shader(false).pipeline_statistics_query(false).shader_cull_distance(false))
        .logic_op(false)
        .wide_lines(false)
        .depth_bounds(false)
        .shader_float64(false)
        .variable_multisample_rate(false);
}

/// Apple's processors have no depth of 24 bits, and Metal no texel of 24 or 96.
fn is_missing(format: vk::Format) -> bool {
    use vk::Format as F;
    [F::D24_UNORM_S8_UINT, F::X8_D24_UNORM_PACK32, F::R8G8B8_UNORM, F::B8G8R8_UNORM, F::R32G32B32_SFLOAT]
        .contains(&format)
}

replace! {
    c"vkGetDeviceProcAddr" |real, device: Any, name: *const c_char| -> vk::PFN_vkVoidFunction {
        replacement(CStr::from_ptr(name), real(device, name))
    }
    c"vkEnumerateDeviceExtensionProperties" |real, device: Any, layer: Any, count: &mut u32, into: *mut vk::ExtensionProperties| -> vk::Result {
        let (mut all, mut length) = (vec![vk::ExtensionProperties::default(); 512], 512);
        let _ = real(device, layer, &mut length, all.as_mut_ptr());
        all.truncate(length as usize);
        all.retain(|it| it.extension_name_as_c_str() != Ok(ash::khr::draw_indirect_count::NAME));
        all.extend(vk::ExtensionProperties::default().spec_version(1).extension_name(portability_subset::NAME));
        list(&all, count, into)
    }
    c"vkGetPhysicalDeviceFeatures" |real, device: Any, features: &mut vk::PhysicalDeviceFeatures| -> () {
        real(device, features);
        limit(features);
    }
    c"vkGetPhysicalDeviceFeatures2" |real, device: Any, all: &mut vk::PhysicalDeviceFeatures2<'_>| -> () {
        real(device, all);
        limit(&mut all.features);
        if let Some(newer) = chained::<vk::PhysicalDeviceVulkan12Features<'_>>(all.p_next, Kind::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES) {
            newer.draw_indirect_count = vk::FALSE;
        }
        type Subset<'a> = vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'a>;
        if let Some(subset) = chained::<Subset<'_>>(all.p_next, Kind::PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR) {
            *subset = Subset { p_next: subset.p_next, ..Subset::default() };
        }
    }
    c"vkGetPhysicalDeviceProperties2" |real, device: Any, all: &mut vk::PhysicalDeviceProperties2<'_>| -> () {
        real(device, all);
        if let Some(newer) = chained::<vk::PhysicalDeviceVulkan12Properties<'_>>(all.p_next, Kind::PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES) {
            *newer = newer.driver_name(&CString::new(NAME).unwrap()).unwrap();
        }
        type Subset<'a> = vk::PhysicalDevicePortabilitySubsetPropertiesKHR<'a>;
        if let Some(subset) = chained::<Subset<'_>>(all.p_next, Kind::PHYSICAL_DEVICE_PORTABILITY_SUBSET_PROPERTIES_KHR) {
            subset.min_vertex_input_binding_stride_alignment = 4;
        }
    }
    c"vkGetPhysicalDeviceFormatProperties" |real, device: Any, format: vk::Format, uses: &mut vk::FormatProperties| -> () {
        real(device, format, uses);
        if is_missing(format) {
            *uses = vk::FormatProperties::default().buffer_features(uses.buffer_features);
        }
    }
    c"vkGetPhysicalDeviceSurfacePresentModesKHR" |_real, _device: Any, _surface: u64, count: &mut u32, into: *mut vk::PresentModeKHR| -> vk::Result {
        list(&[vk::PresentModeKHR::FIFO, vk::PresentModeKHR::IMMEDIATE], count, into)
    }
    c"vkCreateDevice" |real, device: Any, info: &vk::DeviceCreateInfo<'_>, host: Any, made: Any| -> vk::Result {
        let count = info.enabled_extension_count as usize;
        let mut names = if count == 0 { Vec::new() } else { slice::from_raw_parts(info.pp_enabled_extension_names, count).to_vec() };
        names.retain(|&name| CStr::from_ptr(name) != portability_subset::NAME);
        real(device, &info.enabled_extension_names(&names), host, made)
    }
    c"vkCreateImage" |real, device: Any, info: &vk::ImageCreateInfo<'_>, host: Any, made: Any| -> vk::Result {
        if is_missing(info.format) { vk::Result::ERROR_FORMAT_NOT_SUPPORTED } else { real(device, info, host, made) }
    }
    c"vkCreateQueryPool" |real, device: Any, info: &vk::QueryPoolCreateInfo<'_>, host: Any, made: Any| -> vk::Result {
        let is_too_large = info.query_type == vk::QueryType::TIMESTAMP && info.query_count > MOST_TIMESTAMPS;
        if is_too_large { vk::Result::ERROR_OUT_OF_DEVICE_MEMORY } else { real(device, info, host, made) }
    }
}
