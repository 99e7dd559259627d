//! Our time beside the best peer of each column, as a ratio against a target.

use std::time::Duration;

use crate::markdown::{duration, print_table, three_digits, verdict};
use crate::options;
use crate::timer::{self, Job};

/// What our time should be beside the best peer of a column.
#[derive(Clone, Copy)]
pub enum Target {
    /// At least this many times as fast. `Faster(1.0)` is "no slower".
    Faster(f64),
    /// At most this many times the peer's time: for floors such as `memcpy`.
    Within(f64),
}

/// A table of timings. Each row is timed as it is added, and [`print`](Self::print) shows them all.
pub struct Table {
    title: String,
    columns: Vec<&'static str>,
    rows: Vec<Timed>,
}

struct Timed {
    name: String,
    ours: f64,
    peers: Vec<(Label, f64)>,
    targets: Vec<(&'static str, Target)>,
}

struct Label {
    column: &'static str,
    name: String,
}

impl Table {
    /// An empty table.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), columns: Vec::new(), rows: Vec::new() }
    }

    /// Whether the command line asks for this row. Ask before preparing input that rows share.
    pub fn wants(&self, row: &str) -> bool {
        options().selects(&self.title, row)
    }

    /// Starts a row, unless the command line filters it out.
    pub fn row<'a>(&mut self, name: impl Into<String>) -> Option<Row<'_, 'a>> {
        let name = name.into();
        self.wants(&name).then(|| Row {
            table: self,
            timed: Timed { name, ours: f64::NAN, peers: Vec::new(), targets: Vec::new() },
            ours: None,
            peers: Vec::new(),
        })
    }

    /// Prints the table as Markdown, if any row ran.
    pub fn print(self) {
        let header = [&["Work", "Ours"], &self.columns[..]].concat();
        let cells = |row: &Timed| {
            let peers = self.columns.iter().map(|column| row.cell(column));
            [row.name.clone(), duration(row.ours)].into_iter().chain(peers).collect()
        };
        print_table(&self.title, &header, &self.rows.iter().map(cells).collect::<Vec<_>>());
    }

    /// Prints rows named `case: call` as a grid of our time and our speed as a multiple of the best
    /// peer's. With `--all` it is [`print`](Self::print).
    pub fn print_grid(self) {
        if options().all {
            return self.print();
        }
        let mut header = vec!["Work"];
        let mut grid: Vec<Vec<String>> = Vec::new();
        for row in &self.rows {
            let (case, call) = row.name.rsplit_once(": ").expect("a row named `case: call`");
            let column = header.iter().position(|&name| name == call).unwrap_or(header.len());
            if column == header.len() {
                header.push(call);
            }
            if grid.last().is_none_or(|cells| cells[0] != case) {
                grid.push(vec![case.into()]);
            }
            let cells = grid.last_mut().expect("pushed above");
            cells.resize(header.len(), String::new());
            cells[column] = row.summary();
        }
        grid.iter_mut().for_each(|cells| cells.resize(header.len(), String::new()));
        print_table(&self.title, &header, &grid);
    }
}

impl Timed {
    fn summary(&self) -> String {
        let best = self.peers.iter().map(|&(_, nanos)| nanos).fold(f64::INFINITY, f64::min);
        let missed = if rounded(best / self.ours) < 1.0 { " MISSED" } else { "" };
        format!("{}, {}x{missed}", duration(self.ours), three_digits(best / self.ours))
    }

    fn cell(&self, column: &str) -> String {
        let mut peers: Vec<_> =
            self.peers.iter().filter(|(label, _)| label.column == column).collect();
        peers.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        let Some(&&(_, best)) = peers.first() else { return String::new() };

        let shown = if options().all { &peers[..] } else { &peers[..1] };
        let times = shown.iter().map(|(label, nanos)| match &label.name {
            name if name == column => duration(*nanos),
            name => format!("{name} {}", duration(*nanos)),
        });
        let (speed, time) = (rounded(best / self.ours), rounded(self.ours / best));
        let ratio = match self.targets.iter().find(|(name, _)| *name == column) {
            Some(&(_, Target::Faster(goal))) => {
                format!("{}x (≥{goal} {})", three_digits(speed), verdict(speed >= goal))
            }
            Some(&(_, Target::Within(goal))) => {
                format!("{} of it (≤{goal} {})", three_digits(time), verdict(time <= goal))
            }
            None => format!("{}x", three_digits(speed)),
        };
        format!("{}: {ratio}", times.collect::<Vec<_>>().join(", "))
    }
}

/// A ratio is judged as it is shown.
fn rounded(ratio: f64) -> f64 {
    (ratio * 100.0).round() / 100.0
}

/// One piece of work and its contenders. Results are kept from the optimiser and dropped within the
/// timing; pass inputs through `std::hint::black_box`.
#[must_use = "nothing is timed until `run`"]
pub struct Row<'t, 'a> {
    table: &'t mut Table,
    timed: Timed,
    ours: Option<Job<'a>>,
    peers: Vec<(Label, Job<'a>)>,
}

impl<'a> Row<'_, 'a> {
    /// Our way of doing the work.
    pub fn ours<T>(mut self, work: impl FnMut() -> T + 'a) -> Self {
        self.ours = Some(timer::repeating(work));
        self
    }

    /// As [`ours`](Self::ours), for work that prepares or cleans up and so times itself, with
    /// [`time`](crate::time).
    pub fn ours_timed(mut self, work: impl FnMut() -> Duration + 'a) -> Self {
        self.ours = Some(timer::self_timed(work));
        self
    }

    /// A peer's way. A column shows the fastest of its peers.
    pub fn peer<T>(self, column: &'static str, name: &str, work: impl FnMut() -> T + 'a) -> Self {
        self.enter(column, name, timer::repeating(work))
    }

    /// As [`peer`](Self::peer), for work that times itself.
    pub fn peer_timed(
        self,
        column: &'static str,
        name: &str,
        work: impl FnMut() -> Duration + 'a,
    ) -> Self {
        self.enter(column, name, timer::self_timed(work))
    }

    /// A peer that another process timed. `None`, as when there is no JVM, adds nothing.
    pub fn known(mut self, column: &'static str, name: &str, time: Option<Duration>) -> Self {
        if let Some(time) = time {
            let label = self.label(column, name);
            self.timed.peers.push((label, time.as_nanos() as f64));
        }
        self
    }

    /// States the target for a column.
    pub fn target(mut self, column: &'static str, target: Target) -> Self {
        self.timed.targets.push((column, target));
        self
    }

    /// Times the contenders in turns, and adds the row to its table.
    pub fn run(mut self) {
        let (labels, mut jobs): (Vec<_>, Vec<_>) = self.peers.into_iter().unzip();
        jobs.insert(0, self.ours.expect("a row needs `ours`"));
        let times = timer::race(&mut jobs, Duration::from_millis(options().budget));
        self.timed.ours = times[0];
        self.timed.peers.extend(labels.into_iter().zip(times[1..].iter().copied()));
        self.table.rows.push(self.timed);
    }

    fn enter(mut self, column: &'static str, name: &str, job: Job<'a>) -> Self {
        let label = self.label(column, name);
        self.peers.push((label, job));
        self
    }

    fn label(&mut self, column: &'static str, name: &str) -> Label {
        if !self.table.columns.contains(&column) {
            self.table.columns.push(column);
        }
        Label { column, name: name.into() }
    }
}
