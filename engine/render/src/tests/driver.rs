//! Stands between the renderer and the loader, to count its calls and to misbehave as other drivers do.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute_copy;

use ash::vk;

/// How this thread's driver behaves, and what it has seen.
#[derive(Default)]
pub(super) struct Driver {
    pub(super) has_no_image: bool,
    /// Replaces the outcome of presenting.
    pub(super) presenting: Option<vk::Result>,
    /// So many surfaces are lost: the present one, and then each new one.
    pub(super) lost_surfaces: u32,
    pub(super) is_lost: bool,
    pub(super) is_hung: bool,
    pub(super) seen: Seen,
    real: Vec<(&'static CStr, unsafe extern "system" fn())>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Seen {
    pub(super) surfaces: u32,
    pub(super) swapchains: u32,
    pub(super) swapchain_usage: vk::ImageUsageFlags,
    pub(super) idlings: u32,
    pub(super) allocations: u32,
    pub(super) dedicated_allocations: u32,
    pub(super) mappings: u32,
    pub(super) images: i32,
    /// Images whose contents were given up before a copy into them.
    pub(super) discards: u32,
    /// Nanoseconds for which images that never came were waited for.
    pub(super) image_wait: u64,
    pub(super) devices_destroyed: u32,
}

thread_local! {
    static DRIVER: RefCell<Driver> = RefCell::default();
}

pub(super) fn driver<T>(act: impl FnOnce(&mut Driver) -> T) -> T {
    DRIVER.with_borrow_mut(act)
}

pub(super) fn seen() -> Seen {
    driver(|it| it.seen)
}

/// `loader` must outlive it.
pub(super) fn entry(loader: &ash::Entry) -> ash::Entry {
    // SAFETY: a function pointer is kept as another, and `stand_in` gives back one of the type that the name has.
    unsafe {
        let real = transmute_copy(&loader.static_fn().get_instance_proc_addr);
        let ours = transmute_copy(&stand_in(c"vkGetInstanceProcAddr", Some(real)));
        ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr: ours })
    }
}

/// Defines stand-ins for Vulkan's functions. Each has the signature of the one that it names, which it gets as `real`.
macro_rules! stand_ins {
    ($($name:literal |$real:ident, $($argument:ident: $type:ty),*| -> $result:ty $body:block)*) => {
        fn stand_in(name: &CStr, real: vk::PFN_vkVoidFunction) -> vk::PFN_vkVoidFunction {
            $(if name == $name {
                type Function = unsafe extern "system" fn($($type),*) -> $result;
                unsafe extern "system" fn ours($($argument: $type),*) -> $result {
                    let real = driver(|it| it.real.iter().rfind(|real| real.0 == $name).unwrap().1);
                    // SAFETY: the real one has this type, and the caller keeps its contract.
                    unsafe {
                        let $real: Function = transmute_copy(&real);
                        $body
                    }
                }
                let real = real?;
                driver(|it| it.real.push(($name, real)));
                // SAFETY: Vulkan hands out every function in this form.
                return Some(unsafe { transmute_copy(&(ours as Function)) });
            })*
            real
        }
    };
}

fn unless_lost(outcome: vk::Result) -> vk::Result {
    if driver(|it| it.is_lost) { vk::Result::ERROR_DEVICE_LOST } else { outcome }
}

type Any = *const c_void;

stand_ins! {
    c"vkGetInstanceProcAddr" |real, instance: vk::Instance, name: *const c_char| -> vk::PFN_vkVoidFunction {
        stand_in(CStr::from_ptr(name), real(instance, name))
    }
    c"vkGetDeviceProcAddr" |real, device: vk::Device, name: *const c_char| -> vk::PFN_vkVoidFunction {
        stand_in(CStr::from_ptr(name), real(device, name))
    }
    c"vkCreateXcbSurfaceKHR" |real, instance: Any, info: Any, host: Any, made: Any| -> vk::Result {
        driver(|it| (it.seen.surfaces, it.lost_surfaces) = (it.seen.surfaces + 1, it.lost_surfaces.saturating_sub(1)));
        real(instance, info, host, made)
    }
    c"vkGetPhysicalDeviceSurfaceCapabilitiesKHR" |real, device: Any, surface: u64, can: Any| -> vk::Result {
        if driver(|it| it.lost_surfaces > 0) { vk::Result::ERROR_SURFACE_LOST_KHR } else { real(device, surface, can) }
    }
    c"vkCreateSwapchainKHR" |real, device: Any, info: &vk::SwapchainCreateInfoKHR<'_>, host: Any, made: Any| -> vk::Result {
        driver(|it| (it.seen.swapchains, it.seen.swapchain_usage) = (it.seen.swapchains + 1, info.image_usage));
        real(device, info, host, made)
    }
    c"vkAcquireNextImageKHR" |real, device: Any, chain: u64, wait: u64, signal: u64, fence: u64, index: Any| -> vk::Result {
        match driver(|it| (it.lost_surfaces, it.has_no_image)) {
            (1.., _) => vk::Result::ERROR_SURFACE_LOST_KHR,
            (_, true) => {
                driver(|it| it.seen.image_wait = it.seen.image_wait.saturating_add(wait));
                vk::Result::TIMEOUT
            }
            _ => real(device, chain, wait, signal, fence, index),
        }
    }
    c"vkQueuePresentKHR" |real, queue: Any, info: Any| -> vk::Result {
        let outcome = real(queue, info);
        unless_lost(driver(|it| it.presenting.unwrap_or(outcome)))
    }
    c"vkWaitForFences" |real, device: Any, count: u32, fences: Any, all: u32, wait: u64| -> vk::Result {
        if driver(|it| it.is_hung) && wait < u64::MAX {
            return vk::Result::TIMEOUT;
        }
        unless_lost(real(device, count, fences, all, wait))
    }
    c"vkDeviceWaitIdle" |real, device: Any| -> vk::Result {
        driver(|it| it.seen.idlings += 1);
        unless_lost(real(device))
    }
    c"vkDestroyDevice" |real, device: Any, host: Any| -> () {
        driver(|it| it.seen.devices_destroyed += 1);
        real(device, host)
    }
    c"vkAllocateMemory" |real, device: Any, info: &vk::MemoryAllocateInfo<'_>, host: Any, made: Any| -> vk::Result {
        let next = info.p_next.cast::<vk::BaseInStructure<'_>>().as_ref().map(|next| next.s_type);
        let is_dedicated = next == Some(vk::StructureType::MEMORY_DEDICATED_ALLOCATE_INFO);
        driver(|it| *if is_dedicated { &mut it.seen.dedicated_allocations } else { &mut it.seen.allocations } += 1);
        real(device, info, host, made)
    }
    c"vkMapMemory" |real, device: Any, memory: u64, offset: u64, size: u64, flags: u32, at: Any| -> vk::Result {
        driver(|it| it.seen.mappings += 1);
        real(device, memory, offset, size, flags, at)
    }
    c"vkCreateImage" |real, device: Any, info: Any, host: Any, made: Any| -> vk::Result {
        driver(|it| it.seen.images += 1);
        real(device, info, host, made)
    }
    c"vkDestroyImage" |real, device: Any, image: u64, host: Any| -> () {
        driver(|it| it.seen.images -= 1);
        real(device, image, host)
    }
    c"vkCmdPipelineBarrier2" |real, buffer: Any, info: &vk::DependencyInfo<'_>| -> () {
        let images = (0..info.image_memory_barrier_count as usize).map(|index| *info.p_image_memory_barriers.add(index));
        let discarding = (vk::ImageLayout::UNDEFINED, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
        let discards = images.filter(|image| (image.old_layout, image.new_layout) == discarding).count();
        driver(|it| it.seen.discards += discards as u32);
        real(buffer, info)
    }
}
