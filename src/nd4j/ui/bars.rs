//! Draws a histogram as text.

use std::fmt;

use super::{Bin, HistogramKind, UiHistogram};

const DEFAULT_BAR_WIDTH: usize = 40;
/// A longer caption pushes its own bar aside rather than everyone's.
const MAX_CAPTION_WIDTH: usize = 48;
const PARTIAL_BLOCKS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// One line for each bin: its label and bounds, a bar, and its height. Control characters in labels
/// are escaped.
impl fmt::Display for UiHistogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.bound_digits();
        let captions: Vec<_> =
            self.bins().enumerate().map(|(index, bin)| self.caption(index, bin, digits)).collect();
        let widest = captions.iter().map(|caption| caption.chars().count()).max().unwrap_or(0);
        let (caption_width, bar_width) =
            (widest.min(MAX_CAPTION_WIDTH), f.width().unwrap_or(DEFAULT_BAR_WIDTH));
        let heights = self.bins().map(|bin| bin.value.abs());
        let tallest = heights.filter(|height| height.is_finite()).fold(0.0, f64::max);

        for (caption, bin) in captions.iter().zip(self.bins()) {
            let bar = bar(bin.value.abs() / tallest, bar_width);
            let value =
                if bin.value.fract() == 0.0 { number(bin.value, 17) } else { number(bin.value, 6) };
            writeln!(f, "{caption:caption_width$}  {bar:bar_width$} {value}")?;
        }
        Ok(())
    }
}

impl UiHistogram {
    /// The fewest significant digits, from 4, that show every bin's two bounds as different.
    fn bound_digits(&self) -> usize {
        let tells_apart = |digits| {
            let mut bounds = self.bins().filter_map(|bin| bin.bounds);
            bounds.all(|(lower, upper)| {
                lower >= upper || number(lower, digits) != number(upper, digits)
            })
        };
        [4, 6, 9, 12].into_iter().find(|&digits| tells_apart(digits)).unwrap_or(17)
    }

    fn caption(&self, index: usize, bin: Bin<'_>, digits: usize) -> String {
        let closed = self.kind() == HistogramKind::EqualSpacing && index + 1 == self.len();
        let bounds = bin.bounds.map(|(lower, upper)| {
            let end = if closed { ']' } else { ')' };
            format!("[{}, {}{end}", number(lower, digits), number(upper, digits))
        });
        match (bin.label.map(str::escape_debug), bounds) {
            (Some(label), Some(bounds)) => format!("{label} {bounds}"),
            (Some(label), None) => label.to_string(),
            (None, Some(bounds)) => bounds,
            (None, None) => index.to_string(),
        }
    }
}

/// Anything above zero gets at least a sliver.
fn bar(share: f64, width: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * (8 * width) as f64).ceil() as usize;
    "█".repeat(eighths / 8) + PARTIAL_BLOCKS[eighths % 8]
}

/// Rounds to `digits` significant digits, and uses an exponent only for the very large or small.
fn number(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e15).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}
