//! Choosing a device, and owning it and its objects.

use std::ffi::CStr;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Arc;

use ash::{ext, khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use parking_lot::Mutex;

use crate::error::{RenderError, Result};
use crate::instance::Instance;
use crate::targets::{self, DEPTH_FORMAT};

/// What a bug report needs to know of a device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceReport {
    /// As the driver gives it.
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    /// The Vulkan version.
    pub vulkan: String,
    /// Whether it rasterises on the CPU.
    pub is_software: bool,
    /// Its largest heap of its own memory, in MiB.
    pub memory_mb: u64,
    /// What it lacks to run Portalstorm.
    pub missing: Vec<&'static str>,
}

/// Every device, the likeliest to be fast first.
pub fn devices() -> Result<Vec<DeviceReport>> {
    Ok(Candidate::all(&Instance::new(None, false)?)?.into_iter().map(|candidate| candidate.report).collect())
}

pub(crate) struct Candidate {
    /// The vendor's and the device's number.
    pub(crate) model: u64,
    pub(crate) physical: vk::PhysicalDevice,
    pub(crate) report: DeviceReport,
    pub(crate) limits: vk::PhysicalDeviceLimits,
    pub(crate) features: vk::PhysicalDeviceFeatures,
    /// The sample counts that colour, depth, stencil and entry images all allow.
    pub(crate) sample_counts: vk::SampleCountFlags,
    pub(crate) queue_family: u32,
    pub(crate) timestamp_bits: u32,
    kind: vk::PhysicalDeviceType,
}

fn text<E>(name: std::result::Result<&CStr, E>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

impl Candidate {
    fn all(instance: &Instance) -> Result<Vec<Self>> {
        use vk::PhysicalDeviceType as Kind;
        // SAFETY: a plain query.
        let devices = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
        if devices.is_empty() {
            return Err(RenderError::NoDriver("the loader lists no device".into()));
        }
        let mut all: Vec<Self> = devices.into_iter().map(|physical| Self::examine(instance, physical)).collect();
        let order = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::OTHER, Kind::CPU];
        all.sort_by_key(|candidate| order.iter().position(|&kind| kind == candidate.kind));
        Ok(all)
    }

    fn examine(instance: &Instance, physical: vk::PhysicalDevice) -> Self {
        let raw = &instance.raw;
        let mut newer = vk::PhysicalDeviceVulkan12Properties::default();
        // SAFETY: queries of a device of this instance; the newer structure is asked only of one that knows it.
        let (properties, features, families, depth, memory) = unsafe {
            let properties = raw.get_physical_device_properties(physical);
            if properties.api_version >= vk::API_VERSION_1_2 {
                raw.get_physical_device_properties2(
                    physical,
                    &mut vk::PhysicalDeviceProperties2::default().push_next(&mut newer),
                );
            }
            (
                properties,
                raw.get_physical_device_features(physical),
                raw.get_physical_device_queue_family_properties(physical),
                raw.get_physical_device_format_properties(physical, DEPTH_FORMAT),
                raw.get_physical_device_memory_properties(physical),
            )
        };
        let presents = |family: u32| {
            // SAFETY: the family is one of this device's.
            instance.surface.as_ref().is_none_or(|surface| unsafe {
                surface.loader.get_physical_device_surface_support(physical, family, surface.handle) == Ok(true)
            })
        };
        let queue = (0..)
            .zip(&families)
            .find(|(index, family)| family.queue_flags.contains(vk::QueueFlags::GRAPHICS) && presents(*index));
        let needs = [
            ("Vulkan 1.3", properties.api_version >= vk::API_VERSION_1_3),
            ("a graphics queue that reaches the display", queue.is_some()),
            ("multiDrawIndirect", features.multi_draw_indirect == vk::TRUE),
            ("drawIndirectFirstInstance", features.draw_indirect_first_instance == vk::TRUE),
            ("independentBlend", features.independent_blend == vk::TRUE),
            (
                "float depth with stencil",
                depth.optimal_tiling_features.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT),
            ),
        ];
        let (version, limits) = (properties.api_version, properties.limits);
        let own_heaps =
            memory.memory_heaps_as_slice().iter().filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        Self {
            model: u64::from(properties.vendor_id) << 16 | u64::from(properties.device_id),
            physical,
            report: DeviceReport {
                name: text(properties.device_name_as_c_str()),
                driver: format!("{} {}", text(newer.driver_name_as_c_str()), text(newer.driver_info_as_c_str())),
                vulkan: format!(
                    "{}.{}.{}",
                    vk::api_version_major(version),
                    vk::api_version_minor(version),
                    vk::api_version_patch(version)
                ),
                is_software: properties.device_type == vk::PhysicalDeviceType::CPU,
                memory_mb: own_heaps.map(|heap| heap.size >> 20).max().unwrap_or(0),
                missing: needs.into_iter().filter(|(_, met)| !met).map(|(name, _)| name).collect(),
            },
            limits,
            features,
            sample_counts: if features.sample_rate_shading == vk::TRUE {
                targets::sample_counts(raw, physical)
            } else {
                vk::SampleCountFlags::TYPE_1
            },
            queue_family: queue.map_or(0, |(index, _)| index),
            timestamp_bits: queue.map_or(0, |(_, family)| family.timestamp_valid_bits),
            kind: properties.device_type,
        }
    }

    fn choose(instance: &Instance, wanted: Option<&str>) -> Result<Self> {
        let mut all = Self::all(instance)?;
        if let Some(wanted) = wanted {
            let found = all.iter().map(|candidate| candidate.report.name.as_str()).collect::<Vec<_>>().join(", ");
            all.retain(|candidate| candidate.report.name.to_lowercase().contains(&wanted.to_lowercase()));
            if all.is_empty() {
                return Err(RenderError::NoSuchDevice { wanted: wanted.into(), found });
            }
        }
        let lacks = |Self { report, .. }: &Self| format!("{} lacks {}", report.name, report.missing.join(", "));
        let refusal = RenderError::Unsuitable(all.iter().map(lacks).collect::<Vec<_>>().join("; "));
        all.into_iter().find(|candidate| candidate.report.missing.is_empty()).ok_or(refusal)
    }
}

/// The logical device. Every object holds an `Arc` of it, so it goes last.
pub(crate) struct Gpu {
    pub(crate) raw: ash::Device,
    pub(crate) about: Candidate,
    pub(crate) queue: vk::Queue,
    pub(crate) allocator: ManuallyDrop<Mutex<Allocator>>,
    pub(crate) debug: Option<ext::debug_utils::Device>,
    pub(crate) instance: Instance,
}

impl Gpu {
    pub(crate) fn new(instance: Instance, wanted: Option<&str>) -> Result<Arc<Self>> {
        let about = Candidate::choose(&instance, wanted)?;
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(about.queue_family).queue_priorities(&[1.0])];
        let features = vk::PhysicalDeviceFeatures::default()
            .multi_draw_indirect(true)
            .draw_indirect_first_instance(true)
            .independent_blend(true)
            .full_draw_index_uint32(about.features.full_draw_index_uint32 == vk::TRUE)
            .sample_rate_shading(about.features.sample_rate_shading == vk::TRUE)
            .pipeline_statistics_query(about.features.pipeline_statistics_query == vk::TRUE)
            .sampler_anisotropy(about.features.sampler_anisotropy == vk::TRUE);
        let mut newer = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        let extensions: Vec<_> = instance.surface.iter().map(|_| khr::swapchain::NAME.as_ptr()).collect();
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_features(&features)
            .enabled_extension_names(&extensions)
            .push_next(&mut newer);
        // SAFETY: `examine` found these features, and Vulkan 1.3 requires the newer two.
        let raw = unsafe { instance.raw.create_device(about.physical, &info, None) }?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: about.physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(64 << 20, 16 << 20),
        })?;
        Ok(Arc::new(Self {
            // SAFETY: the device was made with this one queue.
            queue: unsafe { raw.get_device_queue(about.queue_family, 0) },
            debug: instance.has_debug_utils.then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            allocator: ManuallyDrop::new(Mutex::new(allocator)),
            raw,
            about,
            instance,
        }))
    }

    pub(crate) fn wait_until_idle(&self) -> Result<()> {
        // SAFETY: only the renderer's `&mut` methods reach the queue, this one included.
        Ok(unsafe { self.raw.device_wait_idle() }?)
    }

    /// Names an object for RenderDoc and for validation messages.
    pub(crate) fn name(&self, handle: impl vk::Handle, name: &CStr) {
        if let Some(debug) = &self.debug {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(name);
            // SAFETY: callers name what they have just made. A name that fails to stick costs nothing.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        }
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: no object is left, as each held an `Arc` of this, and the allocator is not touched again.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}

type Destroy<H> = unsafe fn(&ash::Device, H, Option<&vk::AllocationCallbacks<'_>>);

/// A handle that is destroyed when dropped. Its owner sees to it that the device has finished with it by then.
pub(crate) struct Owned<H: Copy> {
    pub(crate) gpu: Arc<Gpu>,
    handle: H,
    destroy: Destroy<H>,
}

impl<H: Copy> Owned<H> {
    /// # Safety
    /// `handle` was made on `gpu`, nothing else destroys it, and `destroy` is its destructor.
    pub(crate) unsafe fn new(gpu: &Arc<Gpu>, handle: H, destroy: Destroy<H>) -> Self {
        Self { gpu: gpu.clone(), handle, destroy }
    }
}

impl<H: Copy> Deref for Owned<H> {
    type Target = H;

    fn deref(&self) -> &H {
        &self.handle
    }
}

impl<H: Copy> Drop for Owned<H> {
    fn drop(&mut self) {
        // SAFETY: by the contract of `new`.
        unsafe { (self.destroy)(&self.gpu.raw, self.handle, None) }
    }
}

/// Calls `create` with `info` and pairs the result with `destroy`; a failure returns from the caller.
macro_rules! create {
    ($gpu:expr, $create:ident, $destroy:ident, $info:expr) => {{
        let (gpu, info) = ($gpu, $info);
        // SAFETY: ash's lifetimes keep what `info` points to alive, and the new handle goes straight to its owner.
        unsafe { $crate::device::Owned::new(gpu, gpu.raw.$create(info, None)?, ash::Device::$destroy) }
    }};
}
pub(crate) use create;
