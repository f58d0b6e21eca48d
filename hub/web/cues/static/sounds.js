// Each sound, as samples. props/gamefile/cue_parts.py has their names.
// A phone plays little below 300 Hz, so even the deep ones carry overtones above that.
import { along, decay, drift, filter, noise, RATE, record, ring, saw, wave } from "./synth.js";

const sum = (parts, each) => parts.reduce((total, part, i) => total + each(part, i), 0);

// A tower bell's partials: hum, prime, minor third, fifth, nominal. Close pairs make it throb.
function bell() {
  const partials = [
    [0.5, 0.45, 2.4], [0.503, 0.2, 2.4], [1, 0.6, 1.7], [1.19, 0.8, 1.3], [1.197, 0.3, 1.3], [1.5, 0.3, 0.9],
    [2, 1, 1.1], [2.008, 0.4, 1.1], [2.52, 0.4, 0.5], [3.01, 0.55, 0.45], [4.17, 0.4, 0.28], [5.43, 0.3, 0.16],
    [6.8, 0.2, 0.1], [8.2, 0.15, 0.06],
  ].map(([ratio, ...rest]) => [247 * ratio, ...rest]);
  return record(6, 0.6, (t) => ring(t, partials));
}

// A music box.
function chime() {
  const notes = [659, 784, 988, 1245].map((hz) => [[hz, 1, 0.5], [hz * 2.76, 0.22, 0.16], [hz * 5.4, 0.08, 0.06]]);
  return record(2.5, 0.7, (t) => sum(notes, (note, i) => ring(t - 0.16 * i, note)));
}

// A hinge sticks and slips, and each slip rings the door.
function creak() {
  const [wander, grip] = [drift(3, 11), drift(4, 7)];
  const wood = [430, 790, 1260, 1930, 2870].map((hz) => [filter("band", 14), hz]);
  let slip = 0;
  return record(3.5, 0.6, (t) => {
    slip += (along(t, [0, 14], [0.6, 45], [1.1, 150], [1.6, 290], [2, 110], [2.5, 16]) * (1 + 0.2 * wander())) / RATE;
    const force = along(t, [0, 1], [1.5, 0.55], [2.4, 1], [2.6, 0]) * (1 + 0.4 * grip());
    const click = Math.floor(slip) * force;
    slip %= 1;
    return sum(wood, ([band, hz]) => band(click, hz * (1 + 0.04 * t)));
  });
}

// A semitone and a tritone that swell, with wind.
function drone() {
  const voices = [73.4, 73.9, 110, 155.6, 207.7, 293.7, 311.1].map((hz) => [saw(), hz]);
  const [dark, howl, air, gust] = [filter("low", 2), filter("band", 9), noise(5), drift(6, 0.7)];
  return record(9, 0.9, (t) => {
    const swell = along(t, [0, 0], [3, 0.8], [5, 1], [8.3, 0]);
    const chord = dark(sum(voices, ([voice, hz]) => voice(hz)), 250 + 750 * swell);
    return swell * (chord + 7 * howl(air(), 800 + 300 * gust()));
  });
}

// Brass is a saw that opens up as it is blown.
function brass(seconds, notes) {
  const players = notes.map((note) => [saw(), saw(), filter("low", 1.1), ...note]);
  return record(seconds, 0.6, (t) =>
    sum(players, ([one, other, mouth, hz, begins, lasts]) => {
      const since = t - begins;
      if (since < 0 || since > lasts + 0.15) return 0;
      const breath = Math.min(1, since / 0.04, (lasts + 0.15 - since) / 0.15);
      const pitch = hz * (1 - 0.04 * decay(since, 0.04) + 0.003 * wave(5.5 * since));
      return breath * mouth(one(pitch) + 0.6 * other(pitch * 1.004), hz + 2200 * breath);
    }),
  );
}

const fanfare = () =>
  brass(3.5, [
    [392, 0, 0.09], [392, 0.17, 0.09], [392, 0.34, 0.09], [523, 0.51, 0.36], [659, 0.96, 0.13],
    [784, 1.2, 1.2], [659, 1.2, 1.2], [523, 1.2, 1.2], [262, 1.2, 1.2],
  ]);

const horn = () => brass(5, [[110, 0, 2.2], [139, 0, 2.2], [110, 2.7, 1], [139, 2.7, 1]]);

function heartbeat() {
  const beats = [0, 0.92, 1.76, 2.52, 3.2, 3.82];
  const thump = (t, hz) => (t < 0 ? 0 : decay(t, 0.055) * wave(hz * t + 1.6 * (1 - Math.exp(-t / 0.02))));
  const [chest, flap] = [filter("low"), [[335, 0.75, 0.035], [410, 0.55, 0.028], [530, 0.3, 0.02]]];
  return record(5, 0.15, (t) => {
    const beat = sum(beats, (at) => thump(t - at, 88) + 0.7 * thump(t - at - 0.24, 112));
    const valves = sum(beats, (at) => ring(t - at, flap) + 0.7 * ring(t - at - 0.24, flap));
    return chest(Math.tanh(14 * beat) * Math.sqrt(Math.abs(beat)), 900) + valves;
  });
}

function knock() {
  const door = [[132, 1, 0.06], [218, 0.9, 0.05], [347, 1, 0.04], [563, 0.9, 0.025], [910, 0.6, 0.014], [1570, 0.4, 0.008]];
  return record(2.5, 0.7, (t) => sum([0, 0.42, 0.84], (at, i) => (0.8 + 0.1 * i) * ring(t - at, door)));
}

// A key scrapes round, the levers click, and the bolt falls back.
function latch() {
  const lever = [[1870, 0.5, 0.012], [2930, 0.6, 0.018], [4410, 0.4, 0.01]];
  const bolt = [[170, 0.9, 0.07], [412, 1, 0.09], [733, 0.8, 0.12], [1290, 0.6, 0.1], [2210, 0.5, 0.16], [3480, 0.3, 0.07]];
  const [scrape, grit] = [filter("band", 3), noise(7)];
  return record(2, 0.6, (t) => {
    const turning = along(t, [0, 0], [0.1, 0.5], [0.38, 0.3], [0.44, 0]) * scrape(grit(), 2400 + 2500 * Math.min(t, 0.5));
    return turning + sum([0.06, 0.19, 0.27], (at) => ring(t - at, lever)) + ring(t - 0.48, bolt);
  });
}

// An open "ah" at the top of a voice. Its roughness, a flutter near 70 Hz, is what makes a cry a scream.
function scream() {
  const [cords, breath, shake, strain] = [saw(), noise(8), drift(9, 45), drift(10, 8)];
  const throat = [[1050, 4, 1], [1650, 5, 0.9], [2900, 6, 1], [3900, 7, 0.6]].map(([hz, q, level]) => [filter("band", q), hz, level]);
  return record(3.5, 0.8, (t) => {
    const pitch = along(t, [0, 480], [0.14, 960], [0.5, 1080], [1.3, 1010], [1.8, 820], [2.1, 430]);
    const rough = 1 + along(t, [0, 0.3], [1.4, 0.75]) * wave(71 * t + 0.8 * strain());
    const cry = cords(pitch * (1 + 0.035 * shake() + 0.012 * wave(6.5 * t))) * rough + 0.3 * breath();
    const voiced = sum(throat, ([band, hz, level]) => level * band(cry, hz * along(t, [1.4, 1], [2.1, 0.8])));
    return along(t, [0, 0], [0.07, 1], [1.4, 0.85], [2.1, 0]) * Math.tanh(2 * voiced);
  });
}

// Strings that stab a cluster and slide off it, over a drum.
function sting() {
  const strings = [587, 622, 831, 880, 1175, 1245, 1319].map((hz, i) => [saw(), hz, drift(11 + i, 9)]);
  const [body, drum] = [filter("low"), [[73, 5, 0.4], [117, 3, 0.3], [171, 2, 0.2]]];
  return record(3, 0.9, (t) => {
    const bowed = sum(strings, ([string, hz, hand]) => string(hz * (1 + 0.012 * hand() - 0.02 * t * t)));
    return decay(t, 0.55) * (1 + 0.3 * wave(13 * t)) * body(bowed, 4500) + 0.6 * ring(t, drum);
  });
}

// A crack, and then rolls that come from ever farther off, and so ever duller.
function thunder() {
  const [air, tear, roll] = [noise(20), drift(21, 60), drift(22, 5)];
  const [near, far] = [filter("low"), filter("low", 0.9)];
  return record(7, 0.8, (t) => {
    const hiss = air();
    const crack = (decay(t, 0.1) + 0.8 * decay(t - 0.13, 0.25)) * (0.5 + Math.abs(tear())) * near(hiss, 4500);
    const rolling = along(t, [0, 0], [0.4, 1], [1.4, 0.6], [2.1, 0.9], [3.6, 0.4], [6.5, 0]) * (1 + 0.7 * roll());
    return crack + 2.6 * rolling * far(hiss, 190 + 750 * Math.exp(-t / 1.6));
  });
}

export const SOUNDS = { bell, chime, creak, drone, fanfare, heartbeat, horn, knock, latch, scream, sting, thunder };
