//! The `quadlife` command: parse the arguments, run one subcommand, report at most one failure.
//!
//! The work is done by the library, through its public interface. Each folder here uses only those
//! listed before it: [`process`], [`report`], [`args`], [`supervise`], [`view`], [`commands`].

mod args;
mod commands;
mod process;
mod report;
mod supervise;
mod view;

use std::process::ExitCode;

use report::failure::Failure;

fn main() -> ExitCode {
    process::allocator::suit_the_cap();
    process::signals::survive_file_size_limit();
    match commands::execute() {
        Ok(()) => ExitCode::SUCCESS,
        Err(mut failure) => {
            if let Failure::Arguments(error) = &mut failure {
                args::missing_command::suggest(error);
            }
            failure.report()
        }
    }
}
