// The parts that sounds.js builds from. Each oscillator and filter is called once for each sample.

export const RATE = 32000;
const TURN = 2 * Math.PI;
const PEAK = 0.89;
// The power of a sound's loudest 0.4 s: -13 dB of full scale.
const LOUDNESS = 0.224;

export const wave = (turns) => Math.sin(TURN * turns);
export const decay = (t, seconds) => (t < 0 ? 0 : Math.min(1, t * 800) * Math.exp(-t / seconds));

// A line through [time, value] points, level before the first and after the last.
export function along(t, ...points) {
  const next = points.findIndex(([time]) => time > t);
  if (next <= 0) return points.at(next)[1];
  const [[t0, v0], [t1, v1]] = [points[next - 1], points[next]];
  return v0 + ((v1 - v0) * (t - t0)) / (t1 - t0);
}

// Seeded, so that every speaker plays the very same sound.
export function noise(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) | 0) / 2 ** 31;
}

// Noise that wanders between -1 and 1, about so many times a second.
export function drift(seed, hz) {
  const dice = noise(seed);
  let [from, to, share] = [0, dice(), 0];
  return () => {
    if ((share += hz / RATE) >= 1) [from, to, share] = [to, dice(), 0];
    return from + (to - from) * share * share * (3 - 2 * share);
  };
}

// The edge is rounded off, or its overtones would fold back as whistles.
export function saw() {
  let phase = 0.5;
  return (hz) => {
    const step = hz / RATE;
    phase = (phase + step) % 1;
    const edge = phase < step ? (1 - phase / step) ** 2 : phase > 1 - step ? -((1 - (1 - phase) / step) ** 2) : 0;
    return 2 * phase - 1 + edge;
  };
}

// A state-variable filter, which may be retuned as it runs.
export function filter(kind, sharpness = 0.707) {
  let [first, second] = [0, 0];
  return (sample, hz) => {
    const gain = Math.tan((Math.PI * hz) / RATE);
    const band = (first + gain * (sample - second)) / (1 + gain * (gain + 1 / sharpness));
    const low = second + gain * band;
    [first, second] = [2 * band - first, 2 * low - second];
    return kind === "low" ? low : kind === "band" ? band / sharpness : sample - band / sharpness - low;
  };
}

// Something struck, `t` seconds ago. Each mode is [hertz, level, seconds to die away].
export function ring(t, modes) {
  let sum = 0;
  for (const [hz, level, seconds] of modes) {
    if (t >= 0 && t < 9 * seconds) sum += level * decay(t, seconds) * wave(hz * t);
  }
  return sum;
}

function echo(ms) {
  const line = new Float32Array(Math.round((ms * RATE) / 1000));
  let at = 0;
  return { read: () => line[at], write: (sample) => ((line[at] = sample), (at = (at + 1) % line.length)) };
}

// A stone corridor: Schroeder's combs and all-passes.
function corridor() {
  const combs = [37.1, 43.7, 51.3, 59.9, 67.3, 79.1].map((ms) => ({ ...echo(ms), dull: 0, keep: 0.001 ** (ms / 1700) }));
  const passes = [12.6, 7.7, 4.1].map(echo);
  return (sample) => {
    let sum = 0;
    for (const comb of combs) {
      sum += comb.read() / combs.length;
      comb.dull += 0.55 * (comb.read() - comb.dull);
      comb.write(sample + comb.keep * comb.dull);
    }
    for (const pass of passes) {
      const [late, fed] = [pass.read(), sum + 0.6 * pass.read()];
      pass.write(fed);
      sum = late - 0.6 * fed;
    }
    return sum;
  };
}

function loudest(samples) {
  const span = 0.4 * RATE;
  let [power, most] = [0, 0];
  samples.forEach((sample, i) => {
    power += sample ** 2 - (samples[i - span] ?? 0) ** 2;
    most = Math.max(most, power);
  });
  return Math.sqrt(most / span);
}

// `voice(t)` in a corridor, fading to silence. All sounds come out about as loud, and none clips.
export function record(seconds, wetness, voice) {
  const [room, rumble] = [corridor(), filter("high")];
  const samples = Float32Array.from({ length: seconds * RATE }, (_, i) => {
    const dry = voice(i / RATE);
    const fade = Math.min(1, i / 64, (seconds * RATE - 1 - i) / (0.5 * RATE));
    return rumble(dry + wetness * room(dry), 40) * fade;
  });
  const gain = LOUDNESS / loudest(samples);
  return samples.map((sample) => PEAK * Math.tanh((gain * sample) / PEAK));
}
