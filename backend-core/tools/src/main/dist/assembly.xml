<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>server</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <componentDescriptors>
    <componentDescriptor>common.xml</componentDescriptor>
  </componentDescriptors>
  <files>
    <file>
      <source>${project.build.directory}/${project.build.finalName}-server.jar</source>
      <outputDirectory>lib</outputDirectory>
      <destName>muster.jar</destName>
    </file>
  </files>
</assembly>
