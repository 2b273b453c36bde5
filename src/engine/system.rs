//! How much memory this process may take, for the default cap.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

/// Three quarters of what was available when this was first asked.
pub(super) fn default_memory_cap() -> usize {
    static CAP: OnceLock<usize> = OnceLock::new();
    *CAP.get_or_init(|| {
        let read = |path: &Path| fs::read_to_string(path).ok();
        let room = physical_room().into_iter().chain(limits(&read)).min();
        room.and_then(|room| usize::try_from(room / 4 * 3).ok()).unwrap_or(usize::MAX)
    })
}

fn physical_room() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// Where one version of control groups keeps its figures.
struct CgroupFiles {
    mount: &'static str,
    /// Above `memory.high` a process is not killed, but it is slowed to a crawl.
    limits: &'static [&'static str],
    /// The lines of `memory.stat` for the processes' own memory and for tmpfs. Other cached files
    /// do not count, since the system drops them when it must.
    used: [&'static str; 2],
}

const CGROUP_1: CgroupFiles = CgroupFiles {
    mount: "/sys/fs/cgroup/memory",
    limits: &["memory.limit_in_bytes"],
    used: ["total_rss ", "total_shmem "],
};
const CGROUP_2: CgroupFiles = CgroupFiles {
    mount: "/sys/fs/cgroup",
    limits: &["memory.max", "memory.high"],
    used: ["anon ", "shmem "],
};

type Read<'a> = &'a dyn Fn(&Path) -> Option<String>;

/// The room left under each of Linux's limits: `ulimit -v`, `ulimit -d`, and those of the
/// process's control groups and their ancestors. Other systems have none of these files.
fn limits(read: Read) -> Vec<u64> {
    let number = |path: &Path, label: &str| -> Option<u64> {
        let text = read(path)?;
        text.lines()
            .find_map(|line| line.strip_prefix(label))?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    };
    let mut rooms = Vec::new();
    for (limit, used) in [("Max address space", "VmSize:"), ("Max data size", "VmData:")] {
        rooms.extend(number(Path::new("/proc/self/limits"), limit).map(|limit| {
            limit.saturating_sub(1024 * number(Path::new("/proc/self/status"), used).unwrap_or(0))
        }));
    }
    for line in read(Path::new("/proc/self/cgroup")).unwrap_or_default().lines() {
        let (files, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => (CGROUP_2, group),
            [_, "memory", group] => (CGROUP_1, group),
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let folder = Path::new(files.mount).join(group);
            let used = || {
                files
                    .used
                    .iter()
                    .filter_map(|label| number(&folder.join("memory.stat"), label))
                    .sum()
            };
            let limits = files.limits.iter().filter_map(|file| number(&folder.join(file), ""));
            rooms.extend(limits.map(|limit| limit.saturating_sub(used())));
        }
    }
    rooms
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rooms(files: &[(&str, &str)]) -> Vec<u64> {
        limits(&|path| {
            files.iter().find(|file| Path::new(file.0) == path).map(|file| file.1.into())
        })
    }

    #[test]
    fn a_limit_on_address_space_counts_what_is_mapped() {
        let limits =
            "Max data size  unlimited  unlimited  bytes\nMax address space  9000  unlimited  bytes";
        assert_eq!(
            rooms(&[("/proc/self/limits", limits), ("/proc/self/status", "VmSize:\t 2 kB")]),
            [9000 - 2048]
        );
    }

    #[test]
    fn a_limit_on_any_enclosing_control_group_counts() {
        let version_2 = [
            ("/proc/self/cgroup", "0::/jobs/night"),
            ("/sys/fs/cgroup/jobs/night/memory.max", "max\n"),
            ("/sys/fs/cgroup/jobs/memory.max", "5000\n"),
            ("/sys/fs/cgroup/jobs/memory.stat", "anon 1000\nfile 3000\nanon_thp 0\n"),
        ];
        assert_eq!(rooms(&version_2), [4000]);
        let version_1 = [
            ("/proc/self/cgroup", "3:cpu:/box\n2:memory:/box"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n"),
        ];
        assert_eq!(rooms(&version_1), [700]);
    }

    #[test]
    fn the_soft_limit_counts_and_tmpfs_is_not_free() {
        let version_2 = [
            ("/proc/self/cgroup", "0::/"),
            ("/sys/fs/cgroup/memory.max", "9000\n"),
            ("/sys/fs/cgroup/memory.high", "5000\n"),
            ("/sys/fs/cgroup/memory.stat", "anon 1000\nfile 3000\nshmem_thp 7\nshmem 2000\n"),
        ];
        assert_eq!(rooms(&version_2), [6000, 2000]);
        let version_1 = [
            ("/proc/self/cgroup", "2:memory:/"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n"),
            ("/sys/fs/cgroup/memory/memory.stat", "total_rss 100\ntotal_shmem 200\n"),
        ];
        assert_eq!(rooms(&version_1), [400]);
    }
}
