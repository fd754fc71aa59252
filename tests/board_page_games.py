"""Small games with boards, for the tests of the page."""

ISLAND = """\
format: 1
name: Island
players: 2
enums: {ground: [forest, desert]}
boards: {hex: {kind: hexes, shape: hexagon, size: 2, edges: edge, corners: corner}}
state:
  hex.terrain: no ground
  hex.token: 0
  corner.settler: no player
  corner.size: 0
  edge.paver: no player
  robber: no hex
play:
  - robber = b2; b2.terrain = forest; b2.token = 8
  - let site = b2.corners.first
  - site.settler = players.last; site.size = 2; site.edges.first.paver = players.first
  - ask: players.first
    choose: {start: "[b2]", way: "[east, west]"}
    then: robber = step(start, way)
"""
MAP = """\
format: 1
name: Coast
players: 2
tables:
  town: {rows: [{id: mill}, {id: quay}, {id: cove}]}
  route:
    fields: {one_way: false}
    rows:
      - {id: high_road, from: mill, to: quay, length: 3, colour: red}
      - {id: low_road, from: quay, to: mill, length: 3, colour: blue}
      - {id: ferry, from: quay, to: cove, length: 1, colour: grey, one_way: true}
boards: {town: {kind: map, routes: route}}
state: {route.builder: no player}
play:
  - {ask: players.first, choose: {way: routes}, then: way.builder = players.first}
"""
SEAS = """\
format: 1
name: Seas
players: 2
boards: {sea: {kind: squares, size: 2, per: player}}
state: {"player.ship[sea]": {start: false, seen_by: owner}}
play:
  - ask: players.first
    secret: true
    choose: {spot: seas}
    then: players.first.ship[spot] = true
  - {ask: players.last, choose: {rival: "[players.first]", aim: seas}}
"""
TILES = """\
format: 1
name: Roads
players: 2
boards: {place: {kind: squares, grows: true, tiles: tile, features: [road]}}
pieces:
  tile: {rows: [{id: bend, copies: 2, sides: [road, road, field, field]}]}
  follower: {per: player, copies: 1}
zones: {pile: tile, player.supply: follower, part.followers: follower}
play:
  - lay(pile.top, centre, turns(pile.top)[2])
  - let t = pile.top
  - ask: players.first
    prompt: Where?
    choose: {turn: turns(t), spot: frontier(places)}
    where: fits(t, spot, turn)
    then: lay(t, spot, turn)
  - ask: players.first
    prompt: Post a follower?
    choose: {post: t.parts}
    optional: true
    then: move(players.first.supply.top, post.followers)
  - {ask: players.first, prompt: Happy?}
"""
