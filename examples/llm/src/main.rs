//! Continues a text with a language model on an AMD GPU.

// The standard macros for printing panic when their output is closed or full.
#![deny(clippy::print_stdout, clippy::print_stderr)]

use anyhow::{Context, Result, ensure};
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use rocmkit::Device;
use rocmkit::bytemuck::cast_slice;
use rocmkit_llm::{Config, Model, Options, Precision, Sequence, Source, Text};
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

/// Like `eprintln!`, but a message that cannot be written is no reason to panic, or to stop.
macro_rules! note {
    ($($message:tt)*) => {{
        let _ = writeln!(io::stderr(), $($message)*);
    }};
}

/// Continues a text with a Llama-style or Qwen3 model
#[derive(Parser)]
struct Arguments {
    /// A folder of safetensors files, or a name on Hugging Face such as Qwen/Qwen3-0.6B
    #[arg(long, value_name = "NAME")]
    model: PathBuf,
    /// The text to continue
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: String,
    /// Send the prompt as a user's message, in the model's chat template
    #[arg(long)]
    chat: bool,
    /// The most tokens to add; the model may end sooner
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = clap::value_parser!(u32).range(1..))]
    tokens: u32,
    /// 0 always takes the likeliest token
    #[arg(
        long,
        value_name = "T",
        default_value_t = 0.7,
        allow_negative_numbers = true
    )]
    temperature: f32,
    /// Draw among this many of the likeliest tokens
    #[arg(long, value_name = "K", default_value_t = 40)]
    top_k: usize,
    /// The same seed gives the same text
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How the weights are kept on the GPU
    #[arg(long, default_value = "q8")]
    precision: Precision,
    /// Which GPU to use
    #[arg(long, value_name = "N", default_value_t = 0)]
    device: usize,
    /// Write the logits of each step to this file, as f32
    #[arg(long, value_name = "FILE")]
    logits: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    // Whatever can be refused is refused before the weights are fetched.
    let source = Source::new(&arguments.model)?;
    let (config, text) = (Config::read(&source)?, Text::load(&source)?);
    let prompt = match arguments.chat {
        true => text.encode_chat(&source, &arguments.prompt)?,
        false => text.encode(&arguments.prompt)?,
    };
    ensure!(!prompt.is_empty(), "the prompt is empty");
    let options = Options {
        context: prompt.len() + arguments.tokens as usize,
        temperature: arguments.temperature,
        top_k: arguments.top_k,
        seed: arguments.seed,
    };
    ensure!(
        options.context <= config.max_context,
        "the prompt is too long: its {} tokens and {} more exceed the model's {}",
        prompt.len(),
        arguments.tokens,
        config.max_context
    );
    options.check(&config)?;
    let create = |path: &PathBuf| {
        File::create(path).with_context(|| format!("cannot write {}", path.display()))
    };
    let mut logits = arguments.logits.as_ref().map(create).transpose()?;
    let device = Device::new(arguments.device)?;

    let style = ProgressStyle::with_template("Loading {wide_bar} {pos}/{len} layers")?;
    let bar = ProgressBar::no_length().with_style(style);
    let model = Model::load(&device, &source, arguments.precision, |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    })?;
    bar.finish_and_clear();

    let mut sequence = Sequence::new(&model, options)?;
    match sequence.use_rocblas() {
        Err(error) if error.is_unavailable() => {
            note!("note: reading the prompt with the decode kernels, which is slower: {error}");
        }
        other => other?,
    }
    let start = Instant::now();
    sequence.feed(&prompt)?;
    let reading = start.elapsed();

    let (mut decode, mut out) = (text.decoder(&prompt)?, io::stdout());
    let (start, mut count) = (Instant::now(), 0);
    while count < arguments.tokens {
        let token = sequence.step()?;
        count += 1;
        if let Some(file) = &mut logits {
            file.write_all(cast_slice(&sequence.logits()?))?;
        }
        if text.is_end(token) {
            break;
        }
        write!(out, "{}", decode(token)?)?;
        out.flush()?;
    }
    let rate = f64::from(count) / start.elapsed().as_secs_f64();
    writeln!(out)?;
    note!(
        "{count} tokens at {rate:.2} tokens/s on {}, after a prompt of {} in {reading:.2?}",
        device.name(),
        prompt.len()
    );
    Ok(())
}
