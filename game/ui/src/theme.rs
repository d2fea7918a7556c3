//! The look: dark leather, brass and parchment, in a serif face.

use std::sync::Arc;

use egui::style::{ScrollAnimation, ScrollStyle, WidgetVisuals};
use egui::{Color32, Context, CornerRadius, FontData, FontFamily, FontId, Shadow, Stroke, Style, TextStyle, vec2};

pub(crate) const LEATHER: Color32 = Color32::from_rgba_premultiplied(42, 32, 24, 246);
pub(crate) const DARK_LEATHER: Color32 = Color32::from_rgba_premultiplied(24, 18, 14, 246);
/// Behind what lies over the world with no frame.
pub(crate) const SHADE: Color32 = Color32::from_rgba_premultiplied(12, 9, 7, 170);
/// What something is set into.
pub(crate) const WELL: Color32 = Color32::from_rgb(13, 10, 8);
pub(crate) const BRONZE: Color32 = Color32::from_rgb(92, 70, 42);
pub(crate) const BRASS: Color32 = Color32::from_rgb(168, 132, 70);
pub(crate) const GOLD: Color32 = Color32::from_rgb(250, 208, 112);
pub(crate) const PARCHMENT: Color32 = Color32::from_rgb(234, 222, 196);
pub(crate) const FADED: Color32 = Color32::from_rgb(168, 152, 126);
pub(crate) const BETTER: Color32 = Color32::from_rgb(130, 220, 120);
pub(crate) const WORSE: Color32 = Color32::from_rgb(255, 128, 112);

pub(crate) const BODY: FontId = FontId::proportional(14.0);
pub(crate) const SMALL: FontId = FontId::proportional(12.0);
const BOLD: &str = "bold";

pub(crate) fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

/// Its fonts are there from the context's next pass.
pub(crate) fn install(context: &Context) {
    let mut fonts = egui::FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, family, bytes) in [
        ("serif", FontFamily::Proportional, dejavu::serif_condensed::regular()),
        (BOLD, FontFamily::Name(BOLD.into()), dejavu::serif_condensed::bold()),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [&[name.into()], &fallbacks[..]].concat());
    }
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(dress);
}

fn dress(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Body, BODY),
        (TextStyle::Button, BODY),
        (TextStyle::Small, SMALL),
        (TextStyle::Heading, FontId::proportional(18.0)),
    ]);
    // Whatever moves by itself would have everything laid out again in each frame.
    (style.animation_time, style.scroll_animation) = (0.0, ScrollAnimation::none());
    style.visuals.text_cursor.blink = false;
    (style.interaction.selectable_labels, style.interaction.tooltip_delay) = (false, 0.25);

    #[cfg(debug_assertions)]
    {
        style.debug.show_unaligned = false;
    }

    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 4.0), vec2(8.0, 2.0));
    (spacing.scroll, spacing.tooltip_width) = (ScrollStyle::solid(), 300.0);
    (spacing.scroll.fade.strength, spacing.scroll.foreground_color, spacing.scroll.bar_width) = (0.0, true, 5.0);

    let look = |fill: Color32, edge: Color32, text: Color32| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, edge),
        corner_radius: CornerRadius::ZERO,
        fg_stroke: Stroke::new(1.0, text),
        expansion: 0.0,
    };
    let visuals = &mut style.visuals;
    visuals.widgets.noninteractive = look(LEATHER, BRONZE, PARCHMENT);
    visuals.widgets.inactive = look(Color32::from_rgb(66, 49, 31), BRONZE, PARCHMENT);
    visuals.widgets.hovered = look(Color32::from_rgb(94, 69, 39), BRASS, Color32::WHITE);
    visuals.widgets.active = look(Color32::from_rgb(118, 86, 44), GOLD, GOLD);
    visuals.widgets.open = visuals.widgets.hovered;
    (visuals.selection.bg_fill, visuals.selection.stroke) = (Color32::from_rgb(112, 44, 32), Stroke::new(1.0, GOLD));
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (WELL, Color32::from_white_alpha(5));
    (visuals.window_fill, visuals.window_stroke) = (DARK_LEATHER, Stroke::new(1.0, BRASS));
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (CornerRadius::ZERO, CornerRadius::ZERO);
    (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
    (visuals.weak_text_color, visuals.slider_trailing_fill) = (Some(FADED), true);
    visuals.text_cursor.stroke = Stroke::new(1.5, GOLD);
}
