//! Prints the five strongest frequencies of a WAV file, strongest first. With no file, it listens
//! to a noisy chord of its own.
//!
//! ```text
//! cargo xtask demo [FILE.wav]
//! ```
//!
//! rocRAND makes the noise, rocFFT transforms overlapping frames, a kernel takes their power,
//! rocBLAS averages it, and the sort picks the peaks.

use rocmkit::rocblas::Blas;
use rocmkit::rocfft::{Plan, Transform};
use rocmkit::rocrand::Generator;
use rocmkit::{Buffer, Complex, Device, In, Launch, Matrix, Module, Out, Stream};
use std::error::Error;
use std::f64::consts::TAU;
use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use waveadapter::{WavError, WavReader};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const PEAKS: usize = 5;
/// The fewest samples that are worth transforming.
const SHORTEST: usize = 16;

const KERNELS: &str = r#"
// Cuts a sound into frames that start `step` apart, each under a Hann window.
extern "C" __global__ void cut(const float* samples, float* out, size_t frame, size_t step, size_t len) {
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= len) return;
    size_t at = i % frame;
    out[i] = samples[i / frame * step + at] * (1 - cospif(2.0f * at / frame));
}

extern "C" __global__ void power(const float2* spectra, float* out, size_t len) {
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < len) out[i] = spectra[i].x * spectra[i].x + spectra[i].y * spectra[i].y;
}

// Keeps the bins that stand above their neighbours, and zeroes the others.
extern "C" __global__ void peaks(const float* power, float* out, size_t bins) {
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= bins) return;
    bool is_peak = i > 0 && i < bins - 1 && power[i] > power[i - 1] && power[i] >= power[i + 1];
    out[i] = is_peak ? power[i] : 0;
}
"#;

/// Channels of equal length, on the GPU.
struct Sound {
    rate: usize,
    channels: Vec<Buffer<f32>>,
}

fn main() -> ExitCode {
    let files: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let result = match &files[..] {
        [] => run(None),
        [file] => run(Some(file)),
        _ => Err("expected at most one WAV file".into()),
    };
    // `println!` and `eprintln!` would panic if their output were closed or full.
    let print = |frequency: &f64| writeln!(io::stdout(), "{frequency:.1} Hz");
    match result.and_then(|frequencies| Ok(frequencies.iter().try_for_each(print)?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// The strongest frequencies of a file, or of the chord, in hertz.
pub fn run(file: Option<&Path>) -> Result<Vec<f64>> {
    let wav = file.map(|file| read(file).map_err(|error| format!("{}: {error}", file.display())));
    let wav = wav.transpose()?;

    let device = Device::new(0)?;
    let stream = device.stream()?;
    let blas = Blas::new(&stream)?;
    let kernels = device.compile(KERNELS)?;
    let sound = match wav {
        Some((rate, channels)) => {
            let uploads = channels.iter().map(|samples| stream.upload(samples));
            let channels = uploads.collect::<rocmkit::Result<_>>()?;
            Sound { rate, channels }
        }
        None => chord(&blas)?,
    };

    // Frames of at least half a second, where the sound has that, make bins of 2 Hz or less.
    let wanted = (sound.rate / 2).clamp(1 << 10, 1 << 17);
    let frame = (wanted.next_power_of_two()).min(1 << sound.channels[0].len().ilog2());
    let power = mean_power(&blas, &kernels, &sound, frame)?;
    let bins = strongest_bins(&stream, &kernels, &power)?;
    let hertz_per_bin = sound.rate as f64 / frame as f64;
    Ok(bins.iter().map(|bin| bin * hertz_per_bin).collect())
}

/// Two seconds of A major, in noise.
fn chord(blas: &Blas) -> Result<Sound> {
    const RATE: usize = 8000;
    const NOTES: [(f64, f64); PEAKS] = [
        (440.0, 1.0),
        (554.4, 0.8),
        (659.3, 0.6),
        (880.0, 0.5),
        (220.0, 0.4),
    ];
    let at = |second: f64| NOTES.map(|(hertz, gain)| gain * (TAU * hertz * second).sin());
    let notes: Vec<f32> = (0..2 * RATE)
        .map(|i| at(i as f64 / RATE as f64).iter().sum::<f64>() as f32)
        .collect();

    let stream = blas.stream();
    let mut samples = stream.alloc::<f32>(notes.len())?;
    Generator::new(stream, 1)?.normal(0.0, 0.1, &mut samples)?;
    blas.axpy(1.0, &stream.upload(&notes)?, &mut samples)?;
    Ok(Sound {
        rate: RATE,
        channels: vec![samples],
    })
}

/// The power in each bin, averaged over all frames of all channels.
fn mean_power(blas: &Blas, kernels: &Module, sound: &Sound, frame: usize) -> Result<Buffer<f32>> {
    let stream = blas.stream();
    let cut = kernels.kernel::<(In<f32>, Out<f32>, usize, usize, usize)>("cut")?;
    let take_power = kernels.kernel::<(In<Complex<f32>>, Out<f32>, usize)>("power")?;

    // The frames overlap by half or more, and are spread so as to reach the end of the sound.
    let spare = sound.channels[0].len() - frame;
    let steps = spare.div_ceil(frame / 2);
    let (frames, step, bins) = (steps + 1, spare / steps.max(1), frame / 2 + 1);
    let fft = Plan::<f32, Complex<f32>>::forward(stream, Transform::new(frame).batch(frames))?;

    let (cut_len, len) = (frames * frame, frames * bins);
    let mut windowed = stream.alloc::<f32>(cut_len)?;
    let (mut spectra, mut power) = (stream.alloc(len)?, stream.alloc::<f32>(len)?);
    let weights = stream.filled(frames, 1.0 / (frames * sound.channels.len()) as f32)?;
    let mut mean = stream.zeros::<f32>(bins)?;
    for samples in &sound.channels {
        let args = (samples, &mut windowed, frame, step, cut_len);
        // SAFETY: the last frame ends within the samples, and `windowed` has `cut_len` elements.
        unsafe { cut.launch(stream, Launch::elements(cut_len), args)? };
        fft.execute(&windowed, &mut spectra)?;
        // SAFETY: both buffers have `len` elements, and the kernel touches no others.
        unsafe { take_power.launch(stream, Launch::elements(len), (&spectra, &mut power, len))? };
        let by_bin = Matrix::row_major(&power, frames, bins)?.t();
        blas.gemv(1.0, by_bin, &weights, 1.0, &mut mean)?;
    }
    Ok(mean)
}

/// Where the highest peaks are, to a fraction of a bin.
fn strongest_bins(stream: &Stream, kernels: &Module, power: &Buffer<f32>) -> Result<Vec<f64>> {
    let keep_peaks = kernels.kernel::<(In<f32>, Out<f32>, usize)>("peaks")?;
    let bins = power.len();
    let mut peaks = stream.alloc::<f32>(bins)?;
    // SAFETY: both buffers have `bins` elements, and the kernel touches no others.
    unsafe { keep_peaks.launch(stream, Launch::elements(bins), (power, &mut peaks, bins))? };
    let (heights, places) = stream.top_k(&peaks, PEAKS)?;

    // A perfectly clean tone has fewer peaks than were asked for, besides those of rounding.
    let (heights, places) = (stream.download(&heights)?, stream.download(&places)?);
    let power = stream.download(power)?;
    let rounding = power.iter().copied().fold(0.0, f32::max) * 1e-12;
    let found = heights.iter().filter(|&&height| height > rounding).count();
    if found == 0 {
        return Err("the spectrum has no peak".into());
    }
    // Under a Hann window, the sizes of a peak's neighbours tell how far off centre its tone is.
    let refine = |&bin: &u32| {
        let [below, at, above] = [bin - 1, bin, bin + 1].map(|i| power[i as usize].sqrt());
        f64::from(bin) + f64::from(2.0 * (above - below) / (below + 2.0 * at + above))
    };
    Ok(places[..found].iter().map(refine).collect())
}

/// Whether the samples' stated length is a guess. A program that writes to a pipe cannot go back to
/// the header, so it states 0, or about the most that 31 or 32 bits hold.
fn is_placeholder(stated: u64, file: &[u8]) -> bool {
    let is_finished = file.get(4..8) == Some(&(file.len() as u32).wrapping_sub(8).to_le_bytes());
    let is_round = matches!(stated, 0 | 0x7fff_0000..=0x8000_0000 | 0xffff_0000..=0xffff_ffff);
    file.starts_with(b"RIFF") && is_round && !is_finished
}

/// A file's sample rate and channels, scaled so that the loudest sample is 1.
fn read(file: &Path) -> Result<(usize, Vec<Vec<f32>>)> {
    const CUT_SHORT: &str = "the file is cut short";
    let explain = |error| match error {
        // Reading from memory fails in no other way.
        WavError::Io(_) => CUT_SHORT.to_owned(),
        error => error.to_string(),
    };
    let mut bytes = fs::read(file)?;
    if bytes.is_empty() {
        return Err("the file is empty".into());
    }
    let header = WavReader::new(Cursor::new(&bytes[..])).map_err(explain)?;
    let (start, stated) = (
        header.params().data_offset as usize,
        header.params().data_length,
    );
    if is_placeholder(stated, &bytes) {
        // This is the one placeholder that the reader knows.
        bytes[start - 4..start].fill(0xff);
    }
    let mut wav = WavReader::new(Cursor::new(bytes)).map_err(explain)?;
    let samples = wav.read_all_to_float::<f32>().map_err(explain)?.take_data();
    let (rate, channels, len) = (wav.sample_rate(), wav.channels(), wav.position());

    if len < wav.frames() && !wav.params().length_is_unknown() {
        return Err(format!("{CUT_SHORT}: it has {len} of {} samples", wav.frames()).into());
    }
    if len < SHORTEST {
        return Err(format!("too short: it has {len} samples, and {SHORTEST} are needed").into());
    }
    if rate == 0 {
        return Err("the sample rate is 0".into());
    }
    if let Some(at) = samples.iter().position(|x| !x.is_finite()) {
        return Err(format!("sample {} is {}", at / channels, samples[at]).into());
    }
    let loudest = samples.iter().fold(0.0, |most, x| x.abs().max(most));
    if loudest == 0.0 {
        return Err("the file is silent".into());
    }
    let channel = |first| samples[first..].iter().step_by(channels);
    let scaled = |first| channel(first).map(|x| x / loudest).collect();
    Ok((rate, (0..channels).map(scaled).collect()))
}
