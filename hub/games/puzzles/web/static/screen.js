// The room's screen: its colours.
const room = () => document.getElementById("room").dataset;

function paint() {
  const colours = room().colours.split(" ");
  for (const [index, name] of ["background", "ink", "accent"].entries()) {
    document.documentElement.style.setProperty(`--room-${name}`, colours[index]);
  }
}

document.addEventListener("pfahler:drawn", paint);
paint();
