//! The width of vector. It is chosen at run time, because an installed program gets no build flags.

/// A width of vector that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vectors(Width);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    /// What every processor of its kind has: SSE2, or NEON on 64-bit ARM.
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Vectors {
    /// The narrowest, which every processor has.
    pub const BASELINE: Self = Self(Width::Baseline);

    /// The widest, but not AVX-512 unless it `allows_512`.
    #[inline]
    pub fn widest(allows_512: bool) -> Self {
        match allows_512 {
            #[cfg(target_arch = "x86_64")]
            true if is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl") => Self(Width::Avx512),
            #[cfg(target_arch = "x86_64")]
            _ if is_x86_feature_detected!("avx2") => Self(Width::Avx2),
            _ => Self(Width::Baseline),
        }
    }

    /// For people.
    pub fn name(self) -> &'static str {
        match self.0 {
            Width::Baseline if cfg!(target_arch = "aarch64") => "NEON",
            Width::Baseline => "128-bit",
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => "AVX-512",
        }
    }

    /// Runs `body`, which must be inlined, compiled for them.
    #[inline(always)]
    pub(crate) fn run(self, body: impl FnOnce()) {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
        fn avx512(body: impl FnOnce()) {
            body();
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2")]
        fn avx2(body: impl FnOnce()) {
            body();
        }
        match self.0 {
            Width::Baseline => body(),
            // SAFETY: `widest` found it.
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => unsafe { avx2(body) },
            // SAFETY: `widest` found these, and they imply AVX-512F.
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => unsafe { avx512(body) },
        }
    }
}
