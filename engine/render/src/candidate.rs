//! What each device offers, and choosing one.

use std::ffi::CStr;

use ash::{khr, vk};

use crate::error::{RenderError, Result};
use crate::instance::Instance;
use crate::loader::{self, offers};
use crate::surface::Surface;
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
    /// Whether it is a card of its own, and not part of the processor.
    pub is_discrete: bool,
    /// Whether it has only the portability subset of Vulkan, as MoltenVK does.
    pub is_portable: bool,
    /// Its largest heap of its own memory, in MiB.
    pub memory_mb: u64,
    /// Its rasteriser snaps corners to 1 / 2^n of a pixel.
    pub subpixel_bits: u32,
    /// What it lacks to run Portalstorm.
    pub missing: Vec<&'static str>,
}

/// Every device, the likeliest to be fast first.
pub fn devices() -> Result<Vec<DeviceReport>> {
    let instance = Instance::new(loader::load()?, None, false)?;
    Ok(Candidate::all(&instance, None)?.into_iter().map(|candidate| candidate.report).collect())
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
    fn all(instance: &Instance, surface: Option<&Surface>) -> Result<Vec<Self>> {
        use vk::PhysicalDeviceType as Kind;
        // SAFETY: a plain query.
        let devices = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
        if devices.is_empty() {
            return Err(RenderError::NoDriver("the loader lists no device".into()));
        }
        let mut all: Vec<Self> =
            devices.into_iter().map(|physical| Self::examine(instance, surface, physical)).collect();
        let order = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::OTHER, Kind::CPU];
        all.sort_by_key(|candidate| order.iter().position(|&kind| kind == candidate.kind));
        Ok(all)
    }

    fn examine(instance: &Instance, surface: Option<&Surface>, physical: vk::PhysicalDevice) -> Self {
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
        // SAFETY: a plain query.
        let extensions = unsafe { raw.enumerate_device_extension_properties(physical) }.unwrap_or_default();
        let presents = |family: u32| surface.is_none_or(|surface| surface.is_reached_by(physical, family) == Ok(true));
        let queue = (0..)
            .zip(&families)
            .find(|(index, family)| family.queue_flags.contains(vk::QueueFlags::GRAPHICS) && presents(*index));
        let needs = [
            ("Vulkan 1.3", properties.api_version >= vk::API_VERSION_1_3),
            ("a graphics queue that reaches the display", queue.is_some()),
            ("multiDrawIndirect", features.multi_draw_indirect == vk::TRUE),
            ("drawIndirectFirstInstance", features.draw_indirect_first_instance == vk::TRUE),
            ("five storage buffers", properties.limits.max_per_stage_descriptor_storage_buffers >= 5),
            ("independentBlend", features.independent_blend == vk::TRUE),
            (
                "float depth with stencil",
                depth
                    .optimal_tiling_features
                    .contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT | vk::FormatFeatureFlags::SAMPLED_IMAGE),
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
                is_discrete: properties.device_type == vk::PhysicalDeviceType::DISCRETE_GPU,
                is_portable: offers(&extensions, khr::portability_subset::NAME),
                memory_mb: own_heaps.map(|heap| heap.size >> 20).max().unwrap_or(0),
                subpixel_bits: limits.sub_pixel_precision_bits,
                missing: needs.into_iter().filter(|(_, met)| !met).map(|(name, _)| name).collect(),
            },
            limits,
            features,
            sample_counts: if features.sample_rate_shading == vk::TRUE && limits.standard_sample_locations == vk::TRUE {
                targets::sample_counts(raw, physical)
            } else {
                vk::SampleCountFlags::TYPE_1
            },
            queue_family: queue.map_or(0, |(index, _)| index),
            timestamp_bits: queue.map_or(0, |(_, family)| family.timestamp_valid_bits),
            kind: properties.device_type,
        }
    }

    /// What budgets are shares of. An integrated device may call little its own, and then borrows more.
    pub(crate) fn memory_bytes(&self) -> u64 {
        self.report.memory_mb.max(if self.kind == vk::PhysicalDeviceType::INTEGRATED_GPU { 1024 } else { 0 }) << 20
    }

    pub(crate) fn choose(instance: &Instance, surface: Option<&Surface>, wanted: Option<&str>) -> Result<Self> {
        let mut all = Self::all(instance, surface)?;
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
