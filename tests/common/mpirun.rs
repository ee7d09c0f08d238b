//! Starting this program again under Open MPI, on shared memory and loopback only.

use std::process::Command;

pub fn mpirun(ranks: usize) -> Command {
    let mut command = Command::new("mpirun");
    command.args(["--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--timeout", "120"]);
    command.args(["--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]);
    command.args(["-n", &ranks.to_string()]).arg(std::env::current_exe().unwrap());
    command
}
