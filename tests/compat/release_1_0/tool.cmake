# Frozen: the options and output fields of release 1.0's tool.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/../tool_checks.cmake)

set(draw --draw sources rays ray-labels routes apparent distances areas air all none)
expect_options(simulate --format table jsonl csv -o,--output --every --threads --stats)
expect_options(render -o,--output --stem mix dry wet --channels mono stereo binaural --bypass --sofa
               --listener --sound tone noise clicks melody rain --duration --gain --block)
expect_options(map -o,--output --source --at --show level wet occlusion obstruction route-length
               --band 63 125 250 500 1000 2000 4000 8000 --height --time --area --size --range
               ${draw} --listener --no-arrows --exact --threads)
expect_options(plot -o,--output --show all curves time --source --listener --distance --width)
expect_options(view --source --listener ${draw} --time --cut --fly --play --mute --binaural --size
               --screenshot)
expect_options(info --format text json --units m cm mm in ft --up-axis y z)
run_tool(--version)

run_tool(simulate scene_v1.json --format jsonl --every 1000)
expect_fields(STRING listener source path.status)
expect_fields(OBJECT sends)
expect_fields(ARRAY path.points path.directions path.angles)
expect_fields(NUMBER time position.2 distance distance_gain occlusion obstruction dry.7 wet.7
              direction.2 spread arrivals.0.id arrivals.0.direction.2 arrivals.0.distance
              arrivals.0.gains.7 rays.cast rays.values.0 rays.occlusion rays.obstruction path.length
              path.obstruction)

run_tool(simulate scene_v1.json --format csv --every 1000)
expect_columns(0 time listener source x y z distance distance_gain occlusion obstruction
               dry_63 dry_125 dry_250 dry_500 dry_1000 dry_2000 dry_4000 dry_8000
               wet_63 wet_125 wet_250 wet_500 wet_1000 wet_2000 wet_4000 wet_8000
               direction_x direction_y direction_z spread arrivals rays_cast ray_occlusion
               ray_obstruction path_status path_length path_obstruction)

run_tool(info scene_v1_screens.obj --format json)
expect_fields(NUMBER triangles area bounds.min.2 bounds.max.2)
expect_fields(STRING materials.0)
