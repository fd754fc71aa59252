// A piece that names places, such as a ticket, lights them up while it is pointed at or has the focus.

export function showNamedPlaces({ target, currentTarget: felt }) {
  const named = JSON.parse(target.closest("[data-names]")?.dataset.names ?? "[]");
  if (!named.length && !felt.querySelector(".b-named")) return;
  for (const spot of felt.querySelectorAll(".b-spot")) spot.classList.toggle("b-named", named.includes(spot.dataset.place));
}
