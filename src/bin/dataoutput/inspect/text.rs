//! Lays a report out for people.

use std::io::Write;

use serde_dataoutput::Result;
use serde_dataoutput::nd4j::Order;

use super::array::Summary;
use super::frame::Frame;
use super::statistics::Statistics;
use super::{CORNER_COLS, Report};
use crate::json::{self, Value};
use crate::terminal::Inert;

const MAX_CELL_WIDTH: usize = 32;
const MAX_LINE_WIDTH: usize = 200;

pub(super) fn write(out: &mut impl Write, report: &Report) -> Result<()> {
    writeln!(out, "{}", report.kind)?;
    let mut facts =
        Vec::from_iter(report.written_by.clone().map(|by| vec!["written by".into(), by]));
    facts
        .extend(report.facts.iter().map(|(name, value)| vec![name.replace('_', " "), fact(value)]));
    write_table(out, &facts, Align::Left)?;

    for summary in report.arrays.iter().flatten() {
        write_array(out, summary, report.is_lone)?;
    }
    for histogram in &report.histograms {
        writeln!(out)?;
        if let Some(name) = &histogram.name {
            writeln!(out, "{}", Inert(name))?;
        }
        histogram.bins.to_string().lines().try_for_each(|bar| writeln!(out, "  {bar}"))?;
    }
    if let Some(frame) = &report.frame {
        write_frame(out, frame)?;
    }
    if let Some(records) = report.first_records.as_ref().filter(|records| !records.is_empty()) {
        writeln!(out)?;
        for record in records {
            writeln!(out, "  {}", shorten(json::to_string(record)?, MAX_LINE_WIDTH))?;
        }
    }
    Ok(())
}

fn fact(value: &serde_json::Value) -> String {
    let text = match value {
        serde_json::Value::String(text) => text.clone(),
        serde_json::Value::Array(items) => Vec::from_iter(items.iter().map(fact)).join(", "),
        other => other.to_string(),
    };
    shorten(Inert(&text).to_string(), MAX_LINE_WIDTH)
}

fn write_array(out: &mut impl Write, summary: &Summary, is_lone: bool) -> Result<()> {
    let Summary { name, dtype, shape, order, compression, statistics, corner, .. } = summary;
    let name = if is_lone { String::new() } else { format!("{}: ", Inert(name)) };
    let order = if *order == Order::ColumnMajor && shape.len() > 1 { ", column-major" } else { "" };
    let compression = compression.map(|codec| format!(", compressed as {codec}"));
    writeln!(out, "\n{name}{dtype} {shape:?}{order}{}", compression.unwrap_or_default())?;
    if let Some(statistics) = statistics {
        writeln!(out, "  {}", describe(statistics))?;
    }

    let [rows, cols] = summary.plane();
    let mut table = cells(corner, cols > CORNER_COLS)?;
    let has_more_planes = shape.iter().rev().skip(2).any(|&size| size > 1);
    if !corner.is_empty() && (rows > corner.len() || has_more_planes) {
        table.push(vec!["...".into()]);
    }
    write_table(out, &table, Align::Right)
}

fn describe(statistics: &Statistics) -> String {
    let Statistics { non_zeros, nans, min, max, mean } = statistics;
    let mut parts = vec![format!("non-zeros {non_zeros}")];
    parts.extend((*nans > 0).then(|| format!("NaNs {nans}")));
    for (name, number) in [("min", min), ("max", max), ("mean", mean)] {
        parts.extend(number.map(|number| format!("{name} {number}")));
    }
    parts.join(", ")
}

fn write_frame(out: &mut impl Write, frame: &Frame) -> Result<()> {
    let names =
        frame.columns.iter().map(|c| shorten(Inert(&c.name).to_string(), 2 * MAX_CELL_WIDTH));
    let schema = names.clone().zip(&frame.columns).map(|(name, column)| {
        let numbers = column.statistics.as_ref().map(|numbers| format!(", {}", describe(numbers)));
        let holds = format!("nulls {}{}", column.nulls, numbers.unwrap_or_default());
        vec![name, column.value_type.to_string(), holds]
    });
    writeln!(out)?;
    write_table(out, &Vec::from_iter(schema), Align::Left)?;

    let mut table = cells(&frame.first_rows, frame.columns.len() > CORNER_COLS)?;
    if !table.is_empty() {
        table.insert(0, names.take(CORNER_COLS).collect());
        writeln!(out)?;
    }
    write_table(out, &table, Align::Right)
}

fn cells(rows: &[Vec<Value>], is_cut: bool) -> Result<Vec<Vec<String>>> {
    let cell = |value: &Value| match value {
        Value::Number(number) => Ok(number.to_string()),
        other => json::to_string(other).map(|text| shorten(text, MAX_CELL_WIDTH)),
    };
    let row = |row: &Vec<Value>| {
        row.iter().take(CORNER_COLS).map(cell).chain(is_cut.then(|| Ok("...".into()))).collect()
    };
    rows.iter().map(row).collect()
}

fn shorten(mut text: String, width: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(width) {
        text.replace_range(end.., "...");
    }
    text
}

#[derive(Clone, Copy)]
enum Align {
    Left,
    Right,
}

fn write_table(out: &mut impl Write, rows: &[Vec<String>], align: Align) -> Result<()> {
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        widths
            .iter_mut()
            .zip(row)
            .for_each(|(width, cell)| *width = cell.chars().count().max(*width));
    }
    for row in rows {
        let line = String::from_iter(row.iter().zip(&widths).map(|(cell, &width)| match align {
            Align::Left => format!("  {cell:<width$}"),
            Align::Right => format!("  {cell:>width$}"),
        }));
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
