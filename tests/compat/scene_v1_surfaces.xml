<SurfaceTypes>
  <SurfaceType name="mat_canvas">
    <Physics sound_obstruction="0.125f"/>
  </SurfaceType>
</SurfaceTypes>
