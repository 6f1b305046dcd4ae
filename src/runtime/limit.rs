//! Linux grants memory that it does not have, and kills the process that then uses it.

/// Smaller allocations are not worth reading the system's figures.
const MODERATE: usize = 1 << 26;

/// Whether so many more bytes can be written to: within the machine's memory, and the limit of the
/// process's control group, which is how containers and Slurm set one.
#[inline]
pub fn fits(bytes: usize) -> bool {
    bytes < MODERATE || usable().is_none_or(|usable| (bytes as u64) < usable)
}

#[cfg(target_os = "linux")]
#[cold]
fn usable() -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    let group = system.process(own).and_then(sysinfo::Process::cgroup_limits);
    // Its `free_memory` would count cached files, which give way, as used.
    let in_group = group.map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));
    (system.total_memory() > 0).then(|| in_group.min(system.available_memory()))
}

/// Other systems refuse what they cannot back.
#[cfg(not(target_os = "linux"))]
fn usable() -> Option<u64> {
    None
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn the_system_says_how_much_there_is() {
        assert!(super::fits(super::MODERATE) && !super::fits(1 << 50));
    }
}
