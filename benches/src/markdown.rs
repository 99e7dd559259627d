//! Tables and figures as text.

/// Prints a titled Markdown table with aligned columns, or nothing if it has no rows.
pub fn print_table(title: &str, header: &[&str], rows: &[Vec<String>]) {
    if rows.is_empty() {
        return;
    }
    let header: Vec<String> = header.iter().map(|&name| name.into()).collect();
    let width = |column: usize| {
        rows.iter().chain([&header]).map(|row| row[column].chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..header.len()).map(width).collect();
    let rule = widths.iter().map(|&width| "-".repeat(width)).collect();

    println!("### {title}\n");
    for row in [&header, &rule].into_iter().chain(rows) {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}"));
        println!("| {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    println!();
}

pub(crate) fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}

pub(crate) fn duration(nanos: f64) -> String {
    scaled(nanos, ["ns", "µs", "ms", "s"])
}

pub(crate) fn size(bytes: usize) -> String {
    if bytes < 1000 { format!("{bytes} B") } else { scaled(bytes as f64, ["B", "kB", "MB", "GB"]) }
}

fn scaled(value: f64, units: [&str; 4]) -> String {
    let step = (1..4).filter(|&step| value >= 1000_f64.powi(step)).count();
    format!("{} {}", three_digits(value / 1000_f64.powi(step as i32)), units[step])
}

pub(crate) fn three_digits(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}
