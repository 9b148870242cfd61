# Frozen: the options and output fields that release 1.1 added to the tool.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/../tool_checks.cmake)

expect_options(render --channels quad 5.1 7.1 7.1.4 ambisonic1 ambisonic2 ambisonic3)
expect_options(map --show reverb decay-time --draw echoes zones)
expect_options(plot --show echogram --time)

run_tool(simulate scene_v1_reflections.json --format jsonl)
expect_fields(NUMBER reverb.gains.7 reverb.decay_times.7 reverb.delay reverb.direction.2
              reverb.spread echoes.0.id echoes.0.direction.2 echoes.0.distance echoes.0.gains.7
              echoes.0.bounces)

run_tool(simulate scene_v1_pivot.json --format csv)
expect_columns(37 decay_500 decay_1000 reverb_delay echoes)

run_tool(info scene_v1_pivot.gltf --format json --nodes --units 0.5)
expect_fields(STRING nodes.0.name nodes.0.role)
expect_fields(NULL nodes.0.parent)
expect_fields(NUMBER nodes.0.triangles nodes.0.origin.2)

run_tool(info scene_v1_recorded.json --format json)
expect_fields(NUMBER duration frames missed_updates)
foreach(kind objects environments listeners sources)
  expect_fields(NUMBER ${kind}.all ${kind}.most_at_once)
endforeach()
