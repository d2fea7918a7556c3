//! Owning the device and its objects.

use std::ffi::CStr;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ash::{ext, khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use parking_lot::Mutex;

use crate::candidate::Candidate;
use crate::error::{RenderError, Result};
use crate::instance::Instance;
use crate::surface::Surface;

/// Systems reset a card that has hung for 2 to 10 s. One that is silent for longer is given up.
const PATIENCE: Duration = Duration::from_secs(15);
/// A software rasteriser can honestly take minutes over a large picture.
const SOFTWARE_PATIENCE: Duration = Duration::from_secs(1800);

/// The logical device. Every object holds an `Arc` of it, so it goes last.
pub(crate) struct Gpu {
    pub(crate) raw: ash::Device,
    pub(crate) about: Candidate,
    pub(crate) queue: vk::Queue,
    pub(crate) allocator: ManuallyDrop<Mutex<Allocator>>,
    pub(crate) debug: Option<ext::debug_utils::Device>,
    is_stuck: AtomicBool,
    pub(crate) instance: Arc<Instance>,
}

impl Gpu {
    pub(crate) fn new(instance: Arc<Instance>, surface: Option<&Surface>, wanted: Option<&str>) -> Result<Arc<Self>> {
        let about = Candidate::choose(&instance, surface, wanted)?;
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(about.queue_family).queue_priorities(&[1.0])];
        let features = vk::PhysicalDeviceFeatures::default()
            .multi_draw_indirect(true)
            .draw_indirect_first_instance(true)
            .independent_blend(true)
            .full_draw_index_uint32(about.features.full_draw_index_uint32 == vk::TRUE)
            .sample_rate_shading(about.features.sample_rate_shading == vk::TRUE)
            .pipeline_statistics_query(about.features.pipeline_statistics_query == vk::TRUE)
            .occlusion_query_precise(about.features.occlusion_query_precise == vk::TRUE)
            .texture_compression_bc(about.features.texture_compression_bc == vk::TRUE)
            .sampler_anisotropy(about.features.sampler_anisotropy == vk::TRUE);
        let mut newer = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        let wanted =
            [(khr::swapchain::NAME, surface.is_some()), (khr::portability_subset::NAME, about.report.is_portable)];
        let extensions = Vec::from_iter(wanted.iter().filter(|it| it.1).map(|it| it.0.as_ptr()));
        let mut subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_features(&features)
            .enabled_extension_names(&extensions)
            .push_next(&mut newer);
        if about.report.is_portable {
            // All that it has of the subset's options. None costs anything until it is used.
            let mut offered = vk::PhysicalDeviceFeatures2::default().push_next(&mut subset);
            // SAFETY: a query of a device that has the extension.
            unsafe { instance.raw.get_physical_device_features2(about.physical, &mut offered) };
            info = info.push_next(&mut subset);
        }
        // SAFETY: `Candidate` found these features, and Vulkan 1.3 requires the newer two.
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
            is_stuck: false.into(),
            raw,
            about,
            instance,
        }))
    }

    /// Whether it was given up while it may still be at work. Nothing of it is then destroyed, which could crash or hang.
    pub(crate) fn is_stuck(&self) -> bool {
        self.is_stuck.load(Ordering::Relaxed)
    }

    pub(crate) fn ensure_not_stuck(&self) -> Result<()> {
        if self.is_stuck() { Err(RenderError::DeviceLost) } else { Ok(()) }
    }

    /// Waits for a fence that has been submitted, but not for ever.
    pub(crate) fn wait_for(&self, fence: vk::Fence) -> Result<()> {
        let patience = if self.about.report.is_software { SOFTWARE_PATIENCE } else { PATIENCE };
        // SAFETY: the fence is this device's.
        match unsafe { self.raw.wait_for_fences(&[fence], true, patience.as_nanos() as u64) } {
            Err(vk::Result::TIMEOUT) => {
                self.is_stuck.store(true, Ordering::Relaxed);
                Err(RenderError::DeviceLost)
            }
            outcome => Ok(outcome?),
        }
    }

    pub(crate) fn wait_until_idle(self: &Arc<Self>) -> Result<()> {
        self.wait_until_idle_after(None)
    }

    /// Also takes the signal of `semaphore`, for which nothing else may wait.
    pub(crate) fn wait_until_idle_after(self: &Arc<Self>, semaphore: Option<vk::Semaphore>) -> Result<()> {
        self.ensure_not_stuck()?;
        let wait = vk::SemaphoreSubmitInfo::default().stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS);
        let waits = semaphore.map(|semaphore| wait.semaphore(semaphore));
        let batch = [vk::SubmitInfo2::default().wait_semaphore_infos(waits.as_slice())];
        // Vulkan's own wait has no time limit, so a fence goes first.
        let finish = || {
            let fence = create!(self, create_fence, destroy_fence, &vk::FenceCreateInfo::default());
            // SAFETY: only the renderer's `&mut` methods reach the queue, this one included.
            unsafe { self.raw.queue_submit2(self.queue, &batch, *fence) }?;
            self.wait_for(*fence)
        };
        let finished = finish();
        self.ensure_not_stuck()?;
        // SAFETY: as above. On a lost device it returns in finite time, after which nothing is in use.
        finished.and(unsafe { self.raw.device_wait_idle() }.map_err(RenderError::from))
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
        if self.is_stuck() {
            return std::mem::forget(self.instance.clone());
        }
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
        if !self.gpu.is_stuck() {
            // SAFETY: by the contract of `new`.
            unsafe { (self.destroy)(&self.gpu.raw, self.handle, None) }
        }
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
