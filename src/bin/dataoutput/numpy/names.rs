//! Makes names from a file into names for the entries of an `.npz`.

use std::collections::{HashMap, HashSet};

use crate::terminal::is_active;

/// Far more than a real name has, and far less than a zip allows.
const MAX_CHARS: usize = 1000;

/// Distinct names that stay inside the folder that the `.npz` is unpacked in. A name that is
/// harmless stays as it is, the first time that it comes.
pub fn entry_names(names: &[String]) -> Vec<String> {
    let mut taken: HashSet<String> = names.iter().filter(|n| harmless(n) == **n).cloned().collect();
    let mut unclaimed = taken.clone();
    let mut last_numbers = HashMap::new();
    let mut entry_name = |name: &String| {
        let stem = harmless(name);
        if unclaimed.remove(name) || taken.insert(stem.clone()) {
            return stem;
        }
        let number = last_numbers.entry(stem.clone()).or_insert(1);
        loop {
            *number += 1;
            let numbered = format!("{stem}_{number}");
            if taken.insert(numbered.clone()) {
                return numbered;
            }
        }
    };
    names.iter().map(&mut entry_name).collect()
}

fn harmless(name: &str) -> String {
    let plain = |c| if c == '\\' || is_active(c) { '_' } else { c };
    let name: String = name.chars().take(MAX_CHARS).map(plain).collect();
    // Windows drops the dots and spaces at the end of a step.
    let steps =
        name.split('/').map(|s| if s.trim_matches(['.', ' ']).is_empty() { "_" } else { s });
    let mut name = steps.collect::<Vec<_>>().join("/");
    // `C:file` is on another drive, but `x:0` is how TensorFlow names an output.
    if let [b'A'..=b'Z' | b'a'..=b'z', b':', rest @ ..] = name.as_bytes()
        && !rest.first().is_some_and(u8::is_ascii_digit)
    {
        name.replace_range(1..2, "_");
    }
    // Asked for `w.npy`, NumPy would give the array `w`.
    match name.strip_suffix(".npy") {
        Some(stem) => format!("{stem}_npy"),
        None => name,
    }
}
