version: 1
out: out
enums:
  Op: {members: {ADD: 0}}
outputs:
  a.rs: {template: undefined.j2}
  b.rs: {template: syntax.j2}
  c.rs: {template: sandbox.j2}
  d.rs: {template: bare.j2}
  e.rs: {template: absent.j2}
  f.hpp: {template: disk.j2, define: [Op]}
