//! Drawing a graph.

use std::iter;
use std::time::Duration;

use crate::{Graph, Stages};

const CRITICAL_STYLE: &str = "color=red, penwidth=2";

impl<S: Stages> Graph<S> {
    /// Draws the graph in Graphviz's DOT language, with the [`timings`](Self::timings) of the last run. The critical
    /// path is red: the chain that took longest or, without timings, the one with most jobs.
    pub fn to_dot(&self) -> String {
        self.to_dot_with(&self.timings().map(|(_, time)| time).collect::<Vec<_>>())
    }

    /// The same with other `times`, such as the medians of many runs.
    ///
    /// # Panics
    /// Unless there is a time for each job, in the order added.
    pub fn to_dot_with(&self, times: &[Duration]) -> String {
        self.draw(times, |_, _| String::new())
    }

    /// `label` names the edge from one job to another.
    pub(crate) fn draw(&self, times: &[Duration], label: impl Fn(usize, usize) -> String) -> String {
        let path = self.critical_path(times);
        let total: Duration = path.iter().map(|&index| times[index]).sum();
        let time = |duration: Duration| {
            if total.is_zero() { String::new() } else { format!("\\n{:.1} µs", duration.as_secs_f64() * 1e6) }
        };
        let mut place_on_path = vec![None; self.jobs.len()];
        path.iter().enumerate().for_each(|(place, &index)| place_on_path[index] = Some(place));

        let mut dot = String::from("digraph jobs {\n  rankdir=LR;\n  node [shape=box];\n");
        dot += &format!("  label=\"critical path in red{}\";\n", time(total));
        for (index, job) in self.jobs.iter().enumerate() {
            let name = job.name.replace('\\', "\\\\").replace('"', "\\\"");
            let style = place_on_path[index].map_or(String::new(), |_| format!(", {CRITICAL_STYLE}"));
            dot += &format!("  {index} [label=\"{name}{}\"{style}];\n", time(times[index]));
            let next_on_path = place_on_path[index].and_then(|place| path.get(place + 1));
            for successor in &job.successors {
                let label = Some(label(index, *successor)).filter(|label| !label.is_empty());
                let style = (next_on_path == Some(successor)).then(|| CRITICAL_STYLE.to_owned());
                let style = Vec::from_iter(label.map(|label| format!("label=\"{label}\"")).into_iter().chain(style));
                let style = if style.is_empty() { String::new() } else { format!(" [{}]", style.join(", ")) };
                dot += &format!("  {index} -> {successor}{style};\n");
            }
        }
        dot + "}\n"
    }

    fn critical_path(&self, times: &[Duration]) -> Vec<usize> {
        // The time and the number of jobs on the longest chain from each job on.
        let mut longest = vec![(Duration::ZERO, 0); self.jobs.len()];
        let mut next = vec![None; self.jobs.len()];
        for &index in self.sorted.iter().rev() {
            let job = &self.jobs[index];
            next[index] = job.successors.iter().copied().max_by_key(|&successor| longest[successor]);
            let (time, jobs) = next[index].map_or((Duration::ZERO, 0), |successor| longest[successor]);
            longest[index] = (time + times[index], jobs + 1);
        }
        let first = (0..self.jobs.len()).max_by_key(|&index| longest[index]);
        iter::successors(first, |&index| next[index]).collect()
    }
}
