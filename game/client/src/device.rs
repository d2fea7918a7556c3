//! Which graphics device is used, and how.

use storm_render::{Options, RenderError, Renderer};
use storm_settings::Graphics;

use crate::common::Common;

/// As settings say that the command line has already overridden.
pub(crate) fn options_from(graphics: &Graphics, common: &Common) -> Options {
    let mut options = common.rendering();
    (options.samples, options.anisotropy, options.effects) = (graphics.msaa, graphics.anisotropy, graphics.effects);
    options.device = Some(graphics.gpu.clone()).filter(|name| !name.is_empty());
    options
}

/// A card that the settings name may have been replaced since, which must not keep the player from the menu: any other
/// then stands in, with a warning. None stands in for the one that `--gpu` names.
pub(crate) fn open(
    mut options: Options,
    common: &Common,
    warnings: &mut Vec<String>,
    renderer: impl Fn(&Options) -> Result<Renderer, RenderError>,
) -> Result<Renderer, RenderError> {
    match renderer(&options) {
        Err(why @ (RenderError::NoSuchDevice { .. } | RenderError::Unsuitable(_)))
            if options.device.is_some() && options.device != common.gpu =>
        {
            warnings.push(why.to_string());
            options.device = None;
            renderer(&options)
        }
        opened => opened,
    }
}
